// The item's dimensions with the acts chosen in each, and the button that confirms them.

import { NONE, chosen, question, remaining } from "../draft.js";
import { $, element, tag, userText } from "../dom.js";
import { hasDimensions, shown, state } from "../state.js";

// Enter confirms the ticked acts, or keeps the act of one dimension among several.
export function canConfirm() {
  const asked = question();
  return Boolean(asked?.several || (asked && shown().questions.length > 1 && chosen(asked)));
}

function button(one) {
  const acts = chosen(one);
  const made = element("button", "", userText(hasDimensions() ? one.dimension : "Acts", "name"));
  if (one.disputed) made.append(element("span", "caution", "disputed"));
  if (acts) made.append(...(acts.length ? acts : [NONE]).map(tag));
  else if (one.several) made.append(element("span", "note", "choose all that apply"));
  made.dataset.dimension = one.dimension;
  if (one === question()) made.setAttribute("aria-current", "step");
  return made;
}

export function drawQuestions() {
  const asked = question();
  $("questions").hidden = !hasDimensions() && !state.status.dimensions[0].several;
  $("questions").replaceChildren(...(shown()?.questions ?? []).map(button));
  $("done").hidden = !canConfirm();
  if (!canConfirm()) return;
  const acts = chosen(asked);
  const verb = !acts?.length ? "None of these" : remaining().length ? "Next" : "Save";
  $("done").replaceChildren(`${verb} `, element("kbd", "", acts ? "Enter" : "Enter Enter"));
  $("done").classList.toggle("ready", Boolean(acts));
}
