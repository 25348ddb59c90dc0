// The state of a sitting, and all that an annotator can do.

import * as api from "./api.js";
import { optionsFor } from "./search.js";
import * as view from "./view.js";

const { $, tell } = view;
const HEARTBEAT_MS = 2000;
const WAITING_MS = 150;
const LISTED_ANSWERS = 100;

export const state = {
  project: "",
  identity: null,
  annotator: "",
  item: null, // the new item that this tab holds
  earlier: null, // an answered item that is shown in its place
  answers: [], // the list of earlier answers, newest first
  undos: [], // {row, before}, oldest first
  versions: new Map(), // each row's latest answer from this tab
  options: [],
  selected: 0,
};

export const shown = () => state.earlier ?? state.item;
export const isSearching = () => document.activeElement === $("search") || $("search").value !== "";

// One action at a time, in the order asked.
let lastAction = Promise.resolve();
let running = 0;
function inTurn(action) {
  running += 1;
  lastAction = lastAction.then(action).catch(complain).finally(() => (running -= 1));
  return lastAction;
}

function complain(error) {
  tell(error.message, error.status === 0 ? "error offline" : "error");
}

export function drawOptions(selected) {
  const item = shown();
  const typed = $("search").value.trim();
  state.options = item ? optionsFor(item.acts, typed) : [];
  // Enter alone never adds an act, so a typing slip can't become one.
  state.selected = selected ?? (state.options[0]?.isNew ? -1 : 0);
  if (item && !state.options.length) return view.drawNoActs();
  const look = { selected: state.selected, searching: Boolean(typed), current: item?.act };
  view.drawOptions(state.options, { ...look, ranked: item?.ranked }, choose);
}

export function clearSearch() {
  $("search").value = "";
  $("search").blur();
  drawOptions();
}

function draw() {
  clearSearch();
  view.drawConversation(shown(), Boolean(state.earlier));
  view.drawAnswers(state.answers, state.earlier?.row, (place) => inTurn(() => open(place)));
  $("skip").disabled = $("search").disabled = !shown();
  $("undo").disabled = !state.undos.length;
  $("earlier").disabled = !state.answers.length;
  $("resume").hidden = !state.earlier;
}

let drawnStatus = "";
function takeStatus(status) {
  if (status.identity !== state.identity) return location.reload();
  if (drawnStatus === JSON.stringify(status)) return;
  drawnStatus = JSON.stringify(status);
  view.drawStatus(status);
  view.drawEmpty(status.progress, status.model_running);
}

let asking;
function takeNext({ item, status }) {
  state.item = item;
  takeStatus(status);
  clearTimeout(asking);
  if (!item) asking = setTimeout(askAgain, status.progress.unasked ? WAITING_MS : HEARTBEAT_MS);
}

const askAgain = () =>
  inTurn(async () => {
    if (state.item) return;
    asking = setTimeout(askAgain, HEARTBEAT_MS); // in case the request fails
    takeNext(await api.post("next"));
    if (state.item && !state.earlier) draw();
  });

async function listAnswers() {
  state.answers = await api.get("answers", { annotator: state.annotator, find: $("find").value });
}

async function save(row, replaces, { status, act }) {
  const { annotator, identity } = state;
  try {
    const reply = await api.post("answer", { annotator, identity, row, replaces, status, act });
    state.versions.set(row, reply.answer);
    state.earlier = null;
    takeNext(reply);
  } catch (error) {
    error.message = `Not saved. ${error.message}`;
    if (error.status === 409) {
      state.undos = state.undos.filter((undo) => undo.row !== row);
      state.earlier = null;
      takeNext(await api.post("next"));
      draw();
    }
    throw error;
  }
}

// A key that is pressed before the next item is on screen can't be meant for it.
function answer(decide) {
  const item = shown();
  if (!item || running) return;
  inTurn(async () => {
    const given = await decide();
    const isCorrection = Boolean(state.earlier);
    await save(item.row, item.answer, given);
    if (item.status !== given.status || item.act !== given.act) {
      state.undos.push({ row: item.row, before: { status: item.status, act: item.act } });
    }
    const { text } = item.conversation.find((turn) => turn.row === item.row);
    if (!$("find").value || isCorrection) {
      const others = state.answers.filter(({ row }) => row !== item.row);
      const place = Math.max(0, state.answers.findIndex(({ row }) => row === item.row));
      others.splice(place, 0, { row: item.row, text, ...given });
      state.answers = others.slice(0, LISTED_ANSWERS);
    }
    tell(given.act ? `${isCorrection ? "Corrected to" : "Saved"} ${given.act}: ${text}` : `Skipped: ${text}`);
    draw();
  });
}

export function choose(option) {
  if (!option) return;
  answer(async () => {
    const act = option.isNew ? (await api.post("acts", { name: option.act })).name : option.act;
    return { status: "labelled", act };
  });
}

export const skip = () => answer(() => ({ status: "skipped", act: null }));

export const undo = () =>
  inTurn(async () => {
    if (!state.undos.length) return tell("Nothing to undo.");
    const { row, before } = state.undos.at(-1);
    await save(row, state.versions.get(row), before);
    state.undos.pop();
    if (before.status !== "pending") state.earlier = await api.get("item", { row });
    await listAnswers();
    tell("Undone.");
    draw();
  });

async function open(place) {
  if (place >= state.answers.length) return;
  state.earlier = place < 0 ? null : await api.get("item", { row: state.answers[place].row });
  tell("");
  draw();
}

export const step = (by) =>
  inTurn(() => open(state.answers.findIndex(({ row }) => row === state.earlier?.row) + by));

export const find = () =>
  inTurn(async () => {
    await listAnswers();
    state.earlier = null;
    draw();
  });

export function resume() {
  $("find").value = "";
  $("find").blur();
  find();
}

export async function exportAs(format) {
  const name = `${state.project.replace(/\.[^.]*$/, "")}-labels.${format}`;
  tell("Exporting…");
  await api.download(format, name).then(() => tell(`Exported ${name}`), complain);
}

export const begin = (annotator) =>
  inTurn(async () => {
    $("annotator").textContent = state.annotator = annotator;
    $("find").value = "";
    state.earlier = null;
    takeNext(await api.post("next"));
    await listAnswers();
    state.undos = state.answers.toReversed();
    state.versions = new Map(state.answers.map(({ row, answer }) => [row, answer]));
    draw();
  });

export async function keepAlive() {
  try {
    const before = lastAction;
    const { status } = await api.post("heartbeat", { row: state.item?.row });
    if (before === lastAction && !running) takeStatus(status);
    if ($("message").classList.contains("offline")) tell("The server is back.");
  } catch (error) {
    if (!$("message").classList.contains("offline")) complain(error);
  }
  setTimeout(keepAlive, HEARTBEAT_MS);
}
