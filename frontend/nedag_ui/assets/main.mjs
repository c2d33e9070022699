/* Loads every script of the app, before Dash builds the first page. */

import "./ask/page.mjs";
import "./data/cells.mjs";
import "./data/replaced.mjs";
import "./groups.mjs";
import "./home/projects.mjs";
import "./knowledge/editor.mjs";
import * as results from "./results/page.mjs";
import "./shell/account.mjs";
import { saved, saveView } from "./shell/api.mjs";
import "./shell/callbacks.mjs";
import { announceChange } from "./shell/changes.mjs";
import { toast } from "./shell/dom.mjs";
import "./shell/menus.mjs";
import "./shell/upload.mjs";

// Dash's callbacks in the browser are not modules, and reach the scripts through this.
window.nedag = { announceChange, results, saved, saveView, toast };
