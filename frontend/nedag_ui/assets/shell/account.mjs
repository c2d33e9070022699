/* The account menu: API tokens, the password and signing out. */

import { request, saved } from "./api.mjs";
import { openDialog, refusal } from "./dialog.mjs";
import { h, iconButton, notice, toast } from "./dom.mjs";
import { onAction } from "./events.mjs";
import { field } from "./page.mjs";

onAction("sign-out", async () => {
  await saved();
  await request("DELETE", "/session");
  location.assign("/login");
});

onAction("change-password", () => {
  const secret = (name, autocomplete) =>
    h("input", { class: "input", type: "password", required: true, name, autocomplete });
  openDialog({
    title: "Change your password",
    body: [
      field("Current password", secret("old", "current-password")),
      field("New password", secret("fresh", "new-password")),
      field("New password again", secret("again", "new-password")),
    ],
    confirm: "Change password",
    async submit({ old, fresh, again }) {
      if (fresh.value !== again.value)
        throw refusal("The two new passwords differ. Type them again.");
      await request("PUT", "/session/password", { old: old.value, new: fresh.value });
      toast("Your password is changed.", "success");
    },
  });
});

onAction("tokens", async () => {
  const list = h("ul", { class: "plain-list" });
  const fresh = h("div", { role: "status" });

  async function showTokens() {
    const rows = (await request("GET", "/tokens")).map((token) =>
      h(
        "li",
        {},
        h("span", { class: "grow" }, token.name),
        h(
          "span",
          { class: "muted small" },
          `Made ${new Date(token.created_at).toLocaleDateString("en-GB", { dateStyle: "medium" })}`,
        ),
        iconButton("trash-2", `Revoke ${token.name}`, () => attempt(() => revoke(token))),
      ),
    );
    list.replaceChildren(...rows);
  }

  async function revoke(token) {
    await request("DELETE", `/tokens/${token.id}`);
    fresh.replaceChildren();
    await showTokens();
  }

  await showTokens();
  const { attempt } = openDialog({
    title: "API tokens",
    body: [
      h(
        "p",
        { class: "muted" },
        "A token lets a script act as you. Send it in the header “Authorization: Bearer TOKEN”.",
      ),
      list,
      fresh,
      field(
        "What is the new token for?",
        h("input", { class: "input", name: "purpose", required: true, autofocus: true }),
      ),
    ],
    confirm: "Make a token",
    cancel: "Close",
    async submit({ purpose }) {
      const { token } = await request("POST", "/tokens", { name: purpose.value });
      const copy = h("input", {
        class: "input",
        readonly: true,
        value: token,
        "aria-label": "Your new token",
      });
      fresh.replaceChildren(notice("Copy this token now. It is shown only once.", "success", copy));
      purpose.value = "";
      await showTokens();
      copy.select();
      return false;
    },
  });
});
