// One undo and one redo, for everything that this person did in this tab.

import { openAt } from "./browsing.js";
import { confirm } from "./dialogs/confirm.js";
import * as draft from "./draft.js";
import { sentence, tell, warn } from "./dom.js";
import { enqueueIfIdle, state } from "./state.js";
import { change, refetch } from "./sync.js";
import { clearTyped } from "./views/acts.js";
import { draw, drawDraft } from "./views/page.js";

const WORDS = {
  undo: { verb: "Undo", done: "Undone" },
  redo: { verb: "Redo", done: "Redone" },
};

// A search or a review goes on, at the row that has changed if it is listed.
async function show({ row }) {
  const { kind, hits } = state.list;
  const place = hits.findIndex((hit) => hit.row === row);
  if (kind === "own") state.opened = null;
  else if (place >= 0 && (await openAt(place).catch(() => false))) {
    const { text, status, labels } = state.opened;
    state.list.record({ row, text, status, labels });
  }
  await refetch();
}

// Someone who has just opened an utterance may think that the step applies to that one.
async function isMeant(step, { row, summary }) {
  if (!state.opened || !state.wasOpenedByHand || state.opened.row === row) return true;
  return confirm(WORDS[step].verb, sentence`This is not about the open utterance: ${summary}`);
}

async function reverse(step) {
  const [named, { done }] = [state[step], WORDS[step]];
  if (!named) return tell(`Nothing to ${step} in this tab.`);
  if (!(await isMeant(step, named))) return;
  clearTyped();
  const { reversed } = await change(step, { expected: named.id }, "");
  await show(reversed ?? {}).catch(draw);
  if (reversed) tell([`${done}: `, ...sentence`${reversed.summary}`]);
  else warn(`Nothing was ${done.toLowerCase()}, because the page was out of date. Look again.`);
}

function takeBackChoice() {
  draft.takeBack();
  clearTyped();
  drawDraft();
  tell("");
}

export const undoSaved = () => enqueueIfIdle(() => reverse("undo"));

// Someone who is halfway through an item means their last choice, and not the item before.
export const undo = () => (draft.isStarted() ? enqueueIfIdle(takeBackChoice) : undoSaved());

export const redo = () => enqueueIfIdle(() => reverse("redo"));
