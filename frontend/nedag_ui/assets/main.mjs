/* Loads the scripts of the shell, the home page and the Data and Knowledge steps. */

import "./shell/account.mjs";
import "./shell/callbacks.mjs";
import "./shell/menus.mjs";
import "./shell/upload.mjs";
import "./home/projects.mjs";
import "./data/cells.mjs";
import "./knowledge/editor.mjs";
