// Which act each key gives. No change to the tag set moves a key from one act to another.

import { state } from "./state.js";

export const KEYS = [..."1234567890-="];

export const hasFewActs = () => state.status.acts.length <= KEYS.length;

let onScreen = { item: null, ids: [] };

// An act that is gone leaves a gap, which is filled only when no unused key is left.
function fixedOrder(live) {
  const stored = `keys ${state.status.identity}`;
  const ids = JSON.parse(localStorage.getItem(stored)) ?? [];
  for (const id of live.filter((id) => !ids.includes(id))) {
    ids[ids.length < KEYS.length ? ids.length : ids.findIndex((old) => !live.includes(old))] = id;
  }
  localStorage.setItem(stored, JSON.stringify(ids));
  return ids;
}

// The acts' names in the order of the keys, with null for a gap. While every act has a key, the
// keys are fixed. With more acts they go to the likeliest, and hold while the item is on screen.
export function actsByKey({ row, acts: likeliestFirst }) {
  const names = new Map(state.status.acts.map(({ id, name }) => [id, name]));
  const ids = new Map(state.status.acts.map(({ id, name }) => [name, id]));
  const order = hasFewActs()
    ? fixedOrder([...names.keys()])
    : likeliestFirst.filter((name) => ids.has(name)).map((name) => ids.get(name));
  const item = `${row} ${state.opened ? state.list.kind : "new"}`;
  onScreen = { item, ids: [...new Set([...(item === onScreen.item ? onScreen.ids : []), ...order])] };
  return onScreen.ids
    .map((id) => names.get(id) ?? null)
    .filter((name, place) => name !== null || place < KEYS.length);
}
