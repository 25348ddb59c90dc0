// What this tab knows, and the order in which it changes.

import { notify, warn } from "./dom.js";

export const state = {
  project: "",
  hasAudio: false,
  annotator: "",
  status: null, // progress, dimensions, acts and advice, as the server last sent them
  item: null, // the new item that this tab holds
  list: null, // earlier answers, search hits or rows to review
  opened: null, // an item from the list, shown in place of the new one
  wasOpenedByHand: false, // whether the person went there after their last change
  arrowsBrowse: false, // stays true when a list closes by itself
  undo: null, // the change that Undo would take back
  redo: null,
  showsWhy: false,
};

export const shown = () => state.opened ?? state.item;
export const hasDimensions = () => state.status.dimensions.length > 1;
export const dimensionNamed = (name) => state.status.dimensions.find((one) => one.name === name);
export const actsOf = (dimension) => state.status.acts.filter((act) => act.dimension === dimension);

let lastAction = Promise.resolve();
let unfinished = 0;

// Actions run one at a time, in the order asked.
export function enqueue(action) {
  unfinished += 1;
  lastAction = lastAction
    .then(action)
    .catch((error) => warn(error.message))
    .finally(() => (unfinished -= 1));
  return lastAction;
}

const isBusy = () => unfinished > 0;

export const noteUnused = (reason) => notify(`A key or click was not used: ${reason}.`);

// Changes are never saved up, since nobody has seen what they would apply to.
export const enqueueIfIdle = (action) =>
  isBusy() ? noteUnused("the server had not replied yet") : enqueue(action);

// Returns a function that tells whether any action has run since this call.
export function watchActions() {
  const [before, wasBusy] = [lastAction, isBusy()];
  return () => wasBusy || before !== lastAction;
}
