// Asking before a step that may do more than the person expects.

import { $, tell } from "../dom.js";

// Resolves to whether the person went ahead. Enter does, and Esc doesn't.
export function confirm(verb, reason) {
  const dialog = $("confirm-dialog");
  $("confirm-title").textContent = `${verb}?`;
  $("confirm").textContent = verb;
  tell(reason, $("confirm-reason"));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

$("confirm").onclick = () => $("confirm-dialog").close("yes");
