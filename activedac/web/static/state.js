// What this tab knows, and the order in which it changes.

import { warn } from "./dom.js";

export const state = {
  project: "",
  annotator: "",
  status: null, // progress, acts and advice, as the server last sent them
  item: null, // the new item that this tab holds
  list: null, // earlier answers, search hits or rows to review
  opened: null, // an item from the list, shown in place of the new one
  showsWhy: false,
};

export const shown = () => state.opened ?? state.item;
export const actNames = () => state.status.acts.map(({ name }) => name);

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

export const isBusy = () => unfinished > 0;

// Returns a function that tells whether any action has run since this call.
export function watchActions() {
  const [before, wasBusy] = [lastAction, isBusy()];
  return () => wasBusy || before !== lastAction;
}
