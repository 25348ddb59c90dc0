// Correcting an utterance's text and speaker.

import * as api from "../api.js";
import { $, sentence, tell } from "../dom.js";
import { withShownItem } from "../labelling.js";
import { enqueueIfIdle, state } from "../state.js";
import { change, refetch } from "../sync.js";
import { original } from "../views/conversation.js";

const form = $("correction");
const FIELDS = ["text", "speaker"];
let edited; // the item as it was when the dialog opened
let seen; // its text and speaker, as this person last saw them

function fill(values) {
  for (const name of FIELDS) form.elements[name].value = values(name);
}

export const askForCorrection = () =>
  withShownItem((item) => {
    [edited, seen] = [item, [item.text, item.speaker]];
    fill((name) => item[name]);
    const speakers = new Set(item.conversation.map(({ speaker }) => speaker).filter(Boolean));
    $("speakers").replaceChildren(...[...speakers].map((name) => new Option(name)));
    tell(original(item), $("original"));
    $("restore").hidden = !original(item).length;
    tell("", $("correct-outcome"));
    $("correct-dialog").showModal();
  });

async function save() {
  const { row } = edited;
  const typed = FIELDS.map((name) => [name, form.elements[name].value]);
  const changed = typed.filter(([name, value]) => value !== edited[name]);
  if (!changed.length) return $("correct-dialog").close();
  const body = { row, seen, ...Object.fromEntries(changed) };
  const { turn } = await change("correct", body).catch(async (error) => {
    if (error.status !== api.CONFLICT) throw error;
    const now = await api.get("item", { row });
    seen = [now.text, now.speaker];
    throw new Error(`${error.message} Save again to put your change over it.`);
  });
  $("correct-dialog").close();
  Object.assign(state.list.hits.find((hit) => hit.row === row) ?? {}, { text: turn.text });
  await refetch();
  tell(sentence`Corrected: ${turn.text}`);
}

form.onsubmit = () => enqueueIfIdle(save);
form.elements.text.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
};
$("restore").onclick = () => fill((name) => edited[`original_${name}`] ?? edited[name]);
