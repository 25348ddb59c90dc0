// Answering the item shown, and asking why the model suggests its act.

import * as api from "./api.js";
import { openAt, showOwnAnswers } from "./browsing.js";
import { sentence, tell, warn } from "./dom.js";
import { enqueue, enqueueIfIdle, noteUnused, shown, state } from "./state.js";
import { change, hasJustMovedOn, refetch } from "./sync.js";
import { clearTyped } from "./views/acts.js";
import { wouldDecide } from "./views/conversation.js";
import { draw } from "./views/page.js";

// A key that is pressed before an item has been seen can't be meant for it.
export function withShownItem(action) {
  const item = shown();
  if (!item) return;
  if (hasJustMovedOn()) return noteUnused("the item had just changed");
  enqueueIfIdle(() => {
    clearTyped();
    return action(item);
  });
}

// A list of hits leads on to its next hit.
async function moveOn() {
  const { list, opened } = state;
  if (!opened) state.arrowsBrowse = false;
  if (list.kind === "own") state.opened = null;
  else if (!opened || !(await openAt(list.place + 1))) await showOwnAnswers();
}

async function answer(item, act, add_act = false) {
  const { row, text, answer: seen } = item;
  const [status, is_decision] = [act ? "labelled" : "skipped", wouldDecide()];
  const isCorrection = Boolean(state.opened?.act) && item.act !== act;
  const passesOver = is_decision && !act;
  const { standing } = await change("answer", { row, status, act, add_act, is_decision, seen });
  if (!passesOver && (state.opened || state.list.kind === "own")) {
    state.list.record({ row, text, status, act });
  }
  // The answer is saved, even if the next hit can't be fetched.
  await moveOn().catch(() => (state.opened = null));
  // Otherwise a heartbeat would fetch the new tag set later, and a key at that moment be dropped.
  if (add_act) await refetch().catch(draw);
  else draw();
  if (passesOver) tell(sentence`Left as it was: ${text}`);
  else if (standing?.act) {
    const by = standing.annotator || "the data";
    warn(sentence`Saved as your answer, but “${standing.act}” from ${by} stands.`);
  } else if (!act) tell(sentence`Skipped: ${text}`);
  else if (isCorrection) tell(sentence`Corrected to ${act}: ${text}`);
  else tell(sentence`Saved ${act}: ${text}`);
}

export function choose({ act, isNew }) {
  if (act) withShownItem((item) => answer(item, act, isNew));
  else noteUnused("that key's act has been merged or removed");
}

export const skip = () => withShownItem((item) => answer(item, null));

export const toggleWhy = () =>
  enqueue(async () => {
    state.showsWhy = !state.showsWhy;
    // The model may have explained the item since it came on screen.
    if (state.showsWhy && state.item) state.item = await api.get("item", { row: state.item.row });
    draw();
  });
