// Which act each key gives. No change to the tag set moves a key from one act to another.

import { actsOf, dimensionNamed, shown, state } from "./state.js";

export const KEYS = [..."1234567890-="];

export const hasFewActs = (dimension) => actsOf(dimension).length <= KEYS.length;

let onScreen = { asked: null, ids: [] };

// An act that is gone leaves a gap, which is filled only when no unused key is left.
function fixedOrder(dimension, live) {
  const stored = `keys ${state.status.identity} ${dimensionNamed(dimension)?.id}`;
  const ids = JSON.parse(localStorage.getItem(stored)) ?? [];
  for (const id of live.filter((id) => !ids.includes(id))) {
    ids[ids.length < KEYS.length ? ids.length : ids.findIndex((old) => !live.includes(old))] = id;
  }
  localStorage.setItem(stored, JSON.stringify(ids));
  return ids;
}

// The acts' names in the order of the keys, with null for a gap. While every act has a key, the
// keys are fixed. With more acts they go to the likeliest, and hold while the item is on screen.
export function actsByKey(dimension, likeliestFirst) {
  const names = new Map(actsOf(dimension).map(({ id, name }) => [id, name]));
  const ids = new Map(actsOf(dimension).map(({ id, name }) => [name, id]));
  const order = hasFewActs(dimension)
    ? fixedOrder(dimension, [...names.keys()])
    : likeliestFirst.filter((name) => ids.has(name)).map((name) => ids.get(name));
  const asked = `${shown().row} ${state.opened ? state.list.kind : "new"} ${dimension}`;
  const held = asked === onScreen.asked ? onScreen.ids : [];
  onScreen = { asked, ids: [...new Set([...held, ...order])] };
  return onScreen.ids
    .map((id) => names.get(id) ?? null)
    .filter((name, place) => name !== null || place < KEYS.length);
}
