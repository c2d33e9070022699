/* The sign-in form. */

const form = document.querySelector("form");

/** Where the user was going, if that is on this site. */
function destination() {
  const next = URL.parse(new URLSearchParams(location.search).get("next") ?? "/", location.origin);
  return next?.origin === location.origin ? next.href : "/";
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    await nedag.request("POST", "/session", Object.fromEntries(new FormData(form)));
    location.replace(destination());
  } catch (error) {
    form.querySelector("[role=alert]").replaceChildren(nedag.notice(error.message, "error"));
    form.elements.password.select();
  }
});

const session = await nedag.request("GET", "/session");
if (!session.accounts || session.user) location.replace(destination());
