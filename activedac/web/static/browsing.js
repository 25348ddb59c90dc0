// Going through a list, and back to new items.

import * as api from "./api.js";
import { $, notify, tell } from "./dom.js";
import * as lists from "./lists.js";
import { enqueue, state } from "./state.js";
import { clearTyped } from "./views/acts.js";
import { drawPeople, filterByAct, filters } from "./views/list.js";
import { draw } from "./views/page.js";

const HAS_CLOSED = "The list has ended. Press Esc, and → skips again.";

let searchedFor = "";
let unfinishedMoves = 0;

// From the key press that opens a list until the person leaves it or answers a new item.
export const arrowsBrowse = () => state.arrowsBrowse || unfinishedMoves > 0;

export async function showOwnAnswers() {
  $("filters").reset();
  searchedFor = "";
  state.opened = null;
  state.list = await lists.ownAnswers();
}

// Returns whether the list has such a place.
export async function openAt(place) {
  const { list } = state;
  if (place >= list.hits.length && list.hasMore) await list.loadMore();
  if (!list.hits[place]) return false;
  state.opened = await list.itemAt(place);
  state.arrowsBrowse = true;
  list.place = place;
  scrollTo(0, 0); // On a phone, the list is below the conversation.
  return true;
}

function browse(move) {
  unfinishedMoves += 1;
  clearTyped();
  return enqueue(async () => {
    tell("");
    const before = state.opened;
    await move();
    state.wasOpenedByHand ||= state.opened !== before;
    draw();
  }).then(() => (unfinishedMoves -= 1));
}

export const open = (place) => browse(() => openAt(place));

export const resume = () =>
  browse(async () => {
    await showOwnAnswers();
    state.arrowsBrowse = false;
  });

// Esc dismisses a notice first, so that doing so ends no review.
export const escape = () => ($("notice").hidden ? resume() : notify(""));

export const loadMore = () => browse(() => state.list.loadMore());

// `by` is 1 for forward and -1 for back. Own answers are listed newest first, so run the other way.
export const step = (by, mayResume = false) =>
  browse(async () => {
    const isOwn = state.list.kind === "own";
    if (!state.opened && isOwn && by > 0) return tell(state.arrowsBrowse ? HAS_CLOSED : "");
    // A sheet or another tab may have added to this person's answers.
    if (!state.opened && isOwn) state.list = await lists.ownAnswers();
    if (!state.opened) return openAt(0);
    const place = state.list.place + (isOwn ? -by : by);
    if (isOwn && place < 0 && mayResume) state.opened = null;
    else if (!(await openAt(place))) tell("There are no more that way.");
  });

// Reads the filters when its turn comes, so fast typing makes few searches.
export const find = () =>
  browse(async () => {
    const wanted = filters();
    if (searchedFor === JSON.stringify(wanted)) return;
    const isEmpty = !Object.values(wanted).join("").trim();
    state.list = await (isEmpty ? lists.ownAnswers() : lists.search(wanted));
    state.opened = null;
    searchedFor = JSON.stringify(wanted);
  });

export function findAct({ act, dimension }) {
  $("filters").reset();
  filterByAct(act, dimension);
  showFilters();
  find().then(() => $("filters").scrollIntoView({ block: "nearest" }));
}

export function showFilters() {
  $("filters").classList.add("started");
  api.get("annotators").then(drawPeople, () => {});
}

const startList = (load, ifEmpty) =>
  browse(async () => {
    tell("The model is looking…");
    const list = await load();
    if (!list.hits.length) return tell(ifEmpty);
    $("filters").reset();
    searchedFor = "";
    state.list = list;
    await openAt(0);
    tell("");
  });

export const review = () => startList(lists.review, "There is nothing to review.");

export const findLike = (wanted) => startList(() => lists.like(wanted), "No such rows are left.");
