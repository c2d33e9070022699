/* Dash says nothing when a callback fails, and has no hook for that. So watch its requests. */

import { failure } from "./api.mjs";
import { toast } from "./dom.mjs";

const plainFetch = window.fetch;
const report = (status, text) => toast(failure(status, text).message);

window.fetch = (address, options) => {
  const answer = plainFetch(address, options);
  if (!String(address).includes("/_dash-update-component")) return answer;
  return answer.then(
    async (response) => {
      if (!response.ok) report(response.status, await response.clone().text());
      return response;
    },
    () => {
      report(0, "");
      // Without an answer, Dash would leave the button that asked busy for good.
      return new Response(null, { status: 204 });
    },
  );
};
