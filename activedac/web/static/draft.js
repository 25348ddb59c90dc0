// The answer that is being put together: an item's dimensions one by one, and the acts ticked.
// Nothing is saved before the last dimension is confirmed, so that one undo takes back all.

import { notify } from "./dom.js";
import { dimensionNamed, shown, state } from "./state.js";

export const NONE = "none";

// An answer as the server spells it, and as a list of acts.
export const spelled = (acts) => acts.toSorted().join("+") || NONE;
export function actsIn(dimension, answer) {
  if (answer === null) return [];
  if (!dimensionNamed(dimension)?.several) return [String(answer)];
  return answer === NONE ? [] : String(answer).split("+");
}

// The new item keeps its draft while the person looks at another.
const drafts = { new: null, opened: null };
const slot = () => (state.opened ? "opened" : "new");

// A new item asks only what it lacks, which is less than all after a dimension was added.
function toAsk({ questions }) {
  const lacking = questions.filter(({ act }) => act === null);
  return (state.opened || !lacking.length ? questions : lacking).map((one) => one.dimension);
}

function fits({ given, added }, { questions }) {
  return [...given].every(([dimension, acts]) => {
    const known = questions.find((one) => one.dimension === dimension)?.acts.map(String);
    return known && acts.every((act) => known.includes(act) || added.includes(act));
  });
}

// `given` maps a dimension to its acts, `added` has the new ones, and `before` is the last step.
function draft() {
  const item = shown();
  if (!state.opened) drafts.opened = null;
  const kept = drafts[slot()];
  if (item && kept?.row === item.row) {
    if (fits(kept, item)) return kept;
    notify("The tag set has changed, so choose this item's acts again.");
  }
  drafts[slot()] = { row: item?.row, given: new Map(), confirmed: [], added: [] };
  return drafts[slot()];
}

const step = (changes) => (drafts[slot()] = { ...draft(), ...changes, before: draft() });

export const isStarted = () => Boolean(draft().before);
export const takeBack = () => (drafts[slot()] = draft().before);
export const discard = () => (drafts[slot()] = null);

// The question on screen. An utterance that is only context has none.
export function question() {
  const item = shown();
  const named = (name) => item.questions.find(({ dimension }) => dimension === name);
  return item && (named(draft().asking) ?? named(toAsk(item)[0]));
}

export const turnTo = (dimension) => (draft().asking = dimension);

// The acts chosen so far, else those that the item has already. Null if there is no answer.
export function chosen({ dimension, decided, act, own_act }) {
  const answer = decided ? act : (own_act ?? act);
  return draft().given.get(dimension) ?? (answer === null ? null : actsIn(dimension, answer));
}

function giving(acts, newAct) {
  const { given, added, confirmed } = draft();
  const { dimension } = question();
  return {
    asking: dimension,
    given: new Map(given).set(dimension, acts),
    added: newAct ? [...added, newAct] : added,
    confirmed: confirmed.filter((name) => name !== dimension),
  };
}

export const tick = (acts, newAct) => step(giving(acts, newAct));

// The dimensions that are left after the one on screen.
export function remaining() {
  const { given, confirmed } = draft();
  const done = [...confirmed, question().dimension];
  return [...toAsk(shown()), ...given.keys()].filter((name) => !done.includes(name));
}

// Goes on to the next dimension. After the last, returns the whole answer, which is yet to be saved.
export function confirm(acts, newAct) {
  const { given, added, confirmed, asking } = giving(acts, newAct);
  const [next] = remaining();
  if (!next) return { given, addsAct: [...given.values()].flat().some((act) => added.includes(act)) };
  step({ given, added, confirmed: [...confirmed, asking], asking: next });
  return null;
}
