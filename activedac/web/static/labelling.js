// What a person can do with the item shown: answer, undo, split, join and ask why.

import * as api from "./api.js";
import { openAt, showOwnAnswers } from "./browsing.js";
import { sentence, tell, warn } from "./dom.js";
import { enqueue, isBusy, shown, state } from "./state.js";
import { hasJustMovedOn, takeNext } from "./sync.js";
import { clearTyped } from "./views/acts.js";
import { wouldDecide } from "./views/conversation.js";
import { draw } from "./views/page.js";

async function change(call, body) {
  const reply = await api.post(call, body).catch((error) => {
    throw new Error(`Not saved. ${error.message}`);
  });
  takeNext(reply);
  return reply;
}

// A key that is pressed before an item has been seen can't be meant for it.
function withShownItem(action) {
  const item = shown();
  if (!item) return;
  if (isBusy()) return warn("That was not used: the server has not replied yet.");
  if (hasJustMovedOn()) return warn("That was not used: the item has just changed.");
  clearTyped();
  enqueue(() => action(item));
}

// Where to go after an answer. A list of hits leads on to its next hit.
async function moveOn(answered) {
  const { list, opened } = state;
  if (opened || list.kind === "own") list.record(answered);
  if (list.kind === "own") state.opened = null;
  else if (!opened || !(await openAt(list.place + 1))) await showOwnAnswers();
}

async function answer(item, act) {
  const { row, text } = item;
  const status = act ? "labelled" : "skipped";
  const isCorrection = Boolean(state.opened?.act) && item.act !== act;
  const { standing } = await change("answer", { row, status, act, is_decision: wouldDecide() });
  try {
    await moveOn({ row, text, status, act });
  } catch {
    state.opened = null; // The answer is saved, though the next hit could not be fetched.
  }
  draw();
  if (standing?.act) {
    const by = standing.annotator || "the data";
    warn(sentence`Saved as your answer, but “${standing.act}” from ${by} stands.`);
  } else if (!act) tell(sentence`Skipped: ${text}`);
  else if (isCorrection) tell(sentence`Corrected to ${act}: ${text}`);
  else tell(sentence`Saved ${act}: ${text}`);
}

export const choose = ({ act, isNew }) =>
  withShownItem(async (item) =>
    answer(item, isNew ? (await api.post("acts", { name: act })).name : act),
  );

export const skip = () => withShownItem((item) => answer(item, null));

async function backToNewItems(message) {
  state.opened = null;
  try {
    await showOwnAnswers();
  } finally {
    draw();
    tell(message);
  }
}

export const undo = () =>
  enqueue(async () => {
    const { undone } = await change("undo");
    if (!undone) return backToNewItems("Nothing to undo.");
    const { text, act, restored } = undone;
    const back = restored ? sentence`, back to ${restored}` : [];
    await backToNewItems([...sentence`Undone ${act ?? "skip"}`, ...back, ...sentence`: ${text}`]);
  });

export const toggleWhy = () =>
  enqueue(async () => {
    state.showsWhy = !state.showsWhy;
    // The model may have explained the item since it came on screen.
    if (state.showsWhy && state.item) state.item = await api.get("item", { row: state.item.row });
    draw();
  });

export const split = (row, at) =>
  enqueue(async () => {
    await change("split", { row, at });
    await backToNewItems("Split in two. Give each part its act.");
  });

export const join = () =>
  withShownItem(async ({ row }) => {
    const { turn } = await change("join", { row });
    await backToNewItems(sentence`Joined: ${turn.text}`);
  });
