/* Dash says nothing when a callback fails, and has no hook for that. So watch its requests. */

import { failure } from "./api.mjs";
import { toast } from "./dom.mjs";

const plainFetch = window.fetch;
const report = (status, text) => toast(failure(status, text).message);

window.fetch = (address, options) => {
  const answer = plainFetch(address, options);
  if (String(address).includes("/_dash-update-component")) {
    answer.then(
      async (response) => response.ok || report(response.status, await response.clone().text()),
      () => report(0, ""),
    );
  }
  return answer;
};
