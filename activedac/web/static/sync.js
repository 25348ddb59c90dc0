// Keeping up with the server: the next item, other people's answers and changes to the tag set.

import * as api from "./api.js";
import { showOwnAnswers } from "./browsing.js";
import { $, sentence, tell } from "./dom.js";
import { enqueue, state, watchActions } from "./state.js";
import { clearTyped } from "./views/acts.js";
import { draw, drawUndo } from "./views/page.js";
import { drawStatus } from "./views/status.js";

const HEARTBEAT_MS = 2000;
const WAITING_MS = 150;
const REACTION_MS = 600;

let tagSetVersion = null;
let movedOnAt = -Infinity;
let timer;

export const hasJustMovedOn = () => performance.now() - movedOnAt < REACTION_MS;

function takeNews({ status, undo, redo }) {
  if (status.identity !== state.status.identity) return location.reload();
  Object.assign(state, { undo, redo });
  drawUndo();
  if (JSON.stringify(status) === JSON.stringify(state.status)) return;
  state.status = status;
  drawStatus();
}

function takeNext(reply) {
  Object.assign(state, { item: reply.item, annotator: reply.annotator });
  takeNews(reply);
  if (!reply.item) beatSoon();
}

// Fetches again all that shows an act or a text. A search or a review goes on.
export async function refetch() {
  takeNext(await api.post("next"));
  tagSetVersion = state.status.acts_version;
  const { list, opened } = state;
  if (opened) state.opened = await list.itemAt(list.place).catch(() => null);
  else if (!list || list.kind === "own") await showOwnAnswers();
  draw();
}

// Sends a change. If someone else's came first, the page shows theirs.
export async function change(call, body, ifFailed = "Not saved. ") {
  try {
    const reply = await api.post(call, body);
    state.wasOpenedByHand = false;
    takeNext(reply);
    return reply;
  } catch (error) {
    if (error.status === api.CONFLICT) await refetch();
    error.message = ifFailed + error.message;
    throw error;
  }
}

export const begin = (annotator) =>
  enqueue(async () => {
    if (state.annotator) await api.leave();
    Object.assign(state, { annotator, list: null, opened: null, arrowsBrowse: false });
    await refetch();
  }).then(beatSoon);

function noteMovedOn(message) {
  movedOnAt = performance.now();
  clearTyped();
  tell(message, $("message"));
}

function takeOtherItem(reply) {
  const wasOnScreen = state.item && !state.opened;
  takeNext(reply);
  if (wasOnScreen) noteMovedOn("That item was answered or taken elsewhere.");
  draw();
}

// What has changed this tab's history: a change whose reply was lost, or the command undo.
function unseenStep({ undo, redo }) {
  const newestSeen = Math.max(state.undo?.id ?? 0, state.redo?.id ?? 0);
  if (undo?.id > newestSeen) return sentence`Saved: ${undo.summary}`;
  return redo?.id > newestSeen ? sentence`Undone: ${redo.summary}` : "A change was undone elsewhere.";
}

async function takeUnseenStep(reply) {
  const message = unseenStep(reply);
  await refetch();
  noteMovedOn(message);
}

// A reply is dropped if the person has acted meanwhile, since it is then out of date.
async function beat() {
  const hasActed = watchActions();
  const row = state.item?.row;
  let reply = state.item && (await api.post("heartbeat", { row }));
  if (!reply?.is_held && !hasActed()) reply = await api.post("next");
  if (hasActed()) return;
  if (reply.undo?.id !== state.undo?.id) return enqueue(() => takeUnseenStep(reply));
  if (!reply.is_held && reply.item?.row !== row) takeOtherItem(reply);
  else takeNews(reply);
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
