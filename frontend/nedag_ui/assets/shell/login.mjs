/* The sign-in form. */

import { request } from "./api.mjs";
import { h, notice } from "./dom.mjs";

const form = document.querySelector("form");

/** Where the user was going, if that is on this site. */
function destination() {
  const link = h("a", { href: new URLSearchParams(location.search).get("next") ?? "/" });
  return link.origin === location.origin ? link.href : "/";
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    await request("POST", "/session", Object.fromEntries(new FormData(form)));
    location.replace(destination());
  } catch (error) {
    form.querySelector("[role=alert]").replaceChildren(notice(error.message, "error"));
    form.password.select();
  }
});

const session = await request("GET", "/session");
if (!session.accounts || session.user) location.replace(destination());
