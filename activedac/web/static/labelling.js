// Answering the item shown, and asking why the model suggests its act.

import * as api from "./api.js";
import { openAt, showOwnAnswers } from "./browsing.js";
import * as draft from "./draft.js";
import { sentence, tell, warn } from "./dom.js";
import { enqueue, enqueueIfIdle, noteUnused, shown, state } from "./state.js";
import { change, hasJustMovedOn, refetch } from "./sync.js";
import { clearTyped } from "./views/acts.js";
import { wouldDecide } from "./views/conversation.js";
import { draw, drawDraft } from "./views/page.js";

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

// `given` maps each dimension to its acts. Without any, the item is skipped.
async function save(item, { given = new Map(), addsAct: add_act = false } = {}) {
  const { row, text, answer: seen } = item;
  const labels = Object.fromEntries([...given].map(([name, acts]) => [name, draft.spelled(acts)]));
  const [act, said] = [Object.fromEntries(given), Object.values(labels).join(", ")];
  const [status, is_decision] = [said ? "labelled" : "skipped", wouldDecide()];
  const differs = ([name, before]) => String(before) !== labels[name];
  const isCorrection = state.opened && Object.entries(item.labels).some(differs);
  const passesOver = is_decision && !said;
  const { standing } = await change("answer", { row, status, act, add_act, is_decision, seen });
  draft.discard();
  if (!passesOver && (state.opened || state.list.kind === "own")) {
    state.list.record({ row, text, status, labels: said ? { ...item.labels, ...labels } : {} });
  }
  // The answer is saved, even if the next hit can't be fetched.
  await moveOn().catch(() => (state.opened = null));
  // Otherwise a heartbeat would fetch the new tag set later, and a key at that moment be dropped.
  if (add_act) await refetch().catch(draw);
  else draw();
  if (passesOver) tell(sentence`Left as it was: ${text}`);
  else if (standing) {
    const by = standing.annotator || "the data";
    warn(sentence`Saved as your answer, but “${standing.act}” from ${by} stands.`);
  } else if (!said) tell(sentence`Skipped: ${text}`);
  else if (isCorrection) tell(sentence`Corrected to ${said}: ${text}`);
  else tell(sentence`Saved ${said}: ${text}`);
}

function showDraft(message = "") {
  drawDraft();
  tell(message);
}

function give(item, acts, newAct) {
  const whole = draft.confirm(acts, newAct);
  return whole ? save(item, whole) : showDraft();
}

// Gives an act or, where an utterance may have several, ticks or unticks it.
export function choose({ act, isNew }) {
  if (!act) return noteUnused("that key's act has been merged or removed");
  withShownItem((item) => {
    const [asked, newAct] = [draft.question(), isNew && act];
    if (!asked.several) return give(item, [act], newAct);
    if (act === draft.NONE) return give(item, []);
    const ticked = draft.chosen(asked) ?? [];
    draft.tick(ticked.includes(act) ? ticked.filter((one) => one !== act) : [...ticked, act], newAct);
    showDraft();
  });
}

export const confirm = () => withShownItem((item) => give(item, draft.chosen(draft.question()) ?? []));

// One Enter too many must not answer the next item, so "none of these" takes two.
export function confirmByKey() {
  if (draft.chosen(draft.question())) return confirm();
  withShownItem(() => {
    draft.tick([]);
    showDraft("No act is ticked. Enter again means none of these.");
  });
}

export const turnTo = (dimension) =>
  withShownItem(() => {
    draft.turnTo(dimension);
    showDraft();
  });

// `by` is 1 for the item's next dimension, and -1 for the one before.
export function turnBy(by) {
  const { questions } = shown();
  turnTo(questions.at((questions.indexOf(draft.question()) + by) % questions.length).dimension);
}

export const skip = () => draft.question() && withShownItem((item) => save(item));

export const toggleWhy = () =>
  enqueue(async () => {
    state.showsWhy = !state.showsWhy;
    // The model may have explained the item since it came on screen.
    if (state.showsWhy && state.item) state.item = await api.get("item", { row: state.item.row });
    draw();
  });
