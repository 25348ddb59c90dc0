// What each key does.

import { KEYS } from "./act-keys.js";
import { play, playAround } from "./audio.js";
import * as browsing from "./browsing.js";
import { askForCorrection } from "./dialogs/correct.js";
import { askWhereToSplit, join } from "./dialogs/split.js";
import { question } from "./draft.js";
import { $, tell, warn } from "./dom.js";
import { choose, confirmByKey, skip, toggleWhy, turnBy } from "./labelling.js";
import { hasDimensions, state } from "./state.js";
import { redo, undo } from "./undoing.js";
import { choice, clearTyped, drawActs, typed } from "./views/acts.js";
import { canConfirm } from "./views/questions.js";

const scrollBy = (pages) => $("conversation").scrollBy(0, pages * $("conversation").clientHeight);

const WITH_CONTROL = {
  e: () => $("export-dialog").showModal(),
  k: () => $("find").select(),
  s: askWhereToSplit,
  j: join,
  y: toggleWhy,
};
const PLAIN = {
  // While a list is open, no arrow changes an answer.
  ArrowRight: () => (browsing.arrowsBrowse() ? browsing.step(1) : skip()),
  ArrowLeft: () => (browsing.arrowsBrowse() ? browsing.step(-1) : undo()),
  ArrowUp: () => browsing.step(-1),
  ArrowDown: () => browsing.step(1, true),
  PageUp: () => scrollBy(-0.5),
  PageDown: () => scrollBy(0.5),
  Escape: browsing.escape,
  F2: askForCorrection,
  "/": () => $("search").focus(),
  "?": () => $("help-dialog").showModal(),
};
const TURNS = { ArrowLeft: -1, ArrowRight: 1 };
const MAY_REPEAT = ["ArrowUp", "ArrowDown", "PageUp", "PageDown"];

// After "/" or a click on the empty box, a digit starts a name. After Backspace it gives an act.
let isStartingName = false;
$("search").onfocus = () => (isStartingName = true);
$("search").oninput = () => {
  isStartingName = false;
  drawActs();
};

function enter(addsAct) {
  const { options, selected } = choice;
  const option = (addsAct && options.find(({ isNew }) => isNew)) || options[selected];
  if (option) choose(option);
  else warn("No act has that name. Shift+Enter adds it.");
}

function whileTyping({ key, shiftKey }) {
  const { options, selected } = choice;
  return {
    Escape: clearTyped,
    Enter: () => enter(shiftKey),
    ArrowDown: () => drawActs(Math.min(selected + 1, options.length - 1)),
    ArrowUp: () => drawActs(Math.max(selected - 1, 0)),
  }[key];
}

function inFilters({ key, target }) {
  const leave = (action) => () => {
    target.blur();
    action();
  };
  if (key === "Escape") return leave(browsing.resume);
  const opensFirst = target === $("find") && ["Enter", "ArrowDown", "ArrowUp"].includes(key);
  return opensFirst && leave(() => browsing.open(0));
}

function withControl({ key, shiftKey, target }) {
  if (key.toLowerCase() !== "z") return !shiftKey && WITH_CONTROL[key.toLowerCase()];
  return target.matches("input, select") ? leaveToBox(target) : shiftKey ? redo : undo;
}

// In a box, the keys for undo edit its text. One press too many must not reach an answer.
function leaveToBox(box) {
  if (!box.value) tell("Nothing was undone, since the cursor is in a search box. Esc leaves it.");
  return null;
}

function actionFor(event) {
  const { key, target } = event;
  const dialog = document.querySelector("dialog[open], :popover-open");
  if (dialog) {
    const button = [...dialog.querySelectorAll("button")].find((b) => b.dataset.key === key);
    return button && (() => button.click());
  }
  if (!state.list || (event.altKey && !event.ctrlKey)) return null;
  if ((event.ctrlKey || event.metaKey) && !event.altKey) return withControl(event);
  if (target.matches("#filters input, #filters select")) return inFilters(event);
  if (typed() && target === $("search")) return whileTyping(event);
  if (target === $("search") && key === "ArrowLeft") return leaveToBox(target);
  if (key === "Backspace") isStartingName = false;
  if (target === $("search") && isStartingName && key.length === 1) return null;
  const option = !typed() && choice.options[KEYS.indexOf(key)];
  if (option) return () => choose(option);
  if (event.shiftKey && TURNS[key] && hasDimensions()) return question() && (() => turnBy(TURNS[key]));
  const isOnOtherButton = target.matches("button:not(.act[aria-pressed])");
  if (key === "Enter" && canConfirm() && !isOnOtherButton) return confirmByKey;
  // Space presses a button that has the focus.
  if (key === " " && state.hasAudio && !target.matches("button")) {
    return event.shiftKey ? playAround : play;
  }
  if (PLAIN[key]) return PLAIN[key];
  // The browser then types the character into the box.
  if (/^(\S|Dead|Process)$/u.test(key) && !KEYS.includes(key)) $("search").focus();
  return null;
}

addEventListener("keydown", (event) => {
  const action = !event.isComposing && event.key && actionFor(event);
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not label item after item.
  if (!event.repeat || MAY_REPEAT.includes(event.key)) action();
});
