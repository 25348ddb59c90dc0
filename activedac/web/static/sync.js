// Keeping up with the server: the next item, other people's answers and changes to the tag set.

import * as api from "./api.js";
import { showOwnAnswers } from "./browsing.js";
import { tell } from "./dom.js";
import { enqueue, state, watchActions } from "./state.js";
import { clearTyped } from "./views/acts.js";
import { draw } from "./views/page.js";
import { drawStatus } from "./views/status.js";

const HEARTBEAT_MS = 2000;
const WAITING_MS = 150;
const REACTION_MS = 600;

let tagSetVersion = null;
let movedOnAt = -Infinity;
let timer;

export const hasJustMovedOn = () => performance.now() - movedOnAt < REACTION_MS;

function takeStatus(status) {
  if (status.identity !== state.status.identity) return location.reload();
  if (JSON.stringify(status) === JSON.stringify(state.status)) return;
  state.status = status;
  drawStatus();
}

export function takeNext({ item, status }) {
  state.item = item;
  takeStatus(status);
  if (!item) beatSoon();
}

// Acts may have been renamed or removed, so everything that shows one is fetched again.
export async function refetch() {
  takeNext(await api.post("next"));
  tagSetVersion = state.status.acts_version;
  if (state.opened) state.opened = await state.list.itemAt(state.list.place);
  else if (state.list?.kind !== "search") await showOwnAnswers();
  draw();
}

export const begin = (annotator) =>
  enqueue(async () => {
    if (state.annotator) await api.leave();
    Object.assign(state, { annotator, list: null, opened: null });
    await refetch();
  }).then(beatSoon);

function takeOtherItem(reply) {
  const wasOnScreen = state.item && !state.opened;
  takeNext(reply);
  if (wasOnScreen) {
    movedOnAt = performance.now();
    clearTyped();
    tell("That item was answered or taken elsewhere.");
  }
  draw();
}

// A reply is dropped if the person has acted meanwhile, since it is then out of date.
async function beat() {
  const hasActed = watchActions();
  const row = state.item?.row;
  let reply = state.item && (await api.post("heartbeat", { row }));
  if (!reply?.is_held && !hasActed()) reply = await api.post("next");
  if (hasActed()) return;
  if (!reply.is_held && reply.item?.row !== row) takeOtherItem(reply);
  else takeStatus(reply.status);
  if (reply.status.acts_version !== tagSetVersion) await enqueue(refetch);
}

export async function beatNow() {
  clearTimeout(timer);
  try {
    await beat();
    beatSoon();
  } catch {
    beatIn(HEARTBEAT_MS); // The banner says what is wrong.
  }
}

function beatSoon() {
  const isWaiting = !state.item && state.status.progress.unasked > 0;
  beatIn(isWaiting ? WAITING_MS : HEARTBEAT_MS);
}

function beatIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(beatNow, delay);
}
