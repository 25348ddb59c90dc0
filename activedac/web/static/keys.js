// What each key does.

import * as browsing from "./browsing.js";
import { askWhereToSplit } from "./dialogs/split.js";
import { $, warn } from "./dom.js";
import { choose, join, skip, toggleWhy, undo } from "./labelling.js";
import { state } from "./state.js";
import { KEYS, choice, clearTyped, drawActs, typed } from "./views/acts.js";

const scrollBy = (pages) => $("conversation").scrollBy(0, pages * $("conversation").clientHeight);

const WITH_CONTROL = {
  z: undo,
  e: () => $("export-dialog").showModal(),
  k: () => $("find").select(),
  s: askWhereToSplit,
  j: join,
  y: toggleWhy,
};
const PLAIN = {
  // While a list is open, no arrow changes an answer.
  ArrowRight: () => (browsing.isBrowsing() ? browsing.step(1) : skip()),
  ArrowLeft: () => (browsing.isBrowsing() ? browsing.step(-1) : undo()),
  ArrowUp: () => browsing.step(-1),
  ArrowDown: () => browsing.step(1, true),
  PageUp: () => scrollBy(-0.5),
  PageDown: () => scrollBy(0.5),
  Escape: browsing.resume,
  "/": () => $("search").focus(),
  "?": () => $("help-dialog").showModal(),
};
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
  const isEditing = target.value && key.toLowerCase() === "z";
  return !isEditing && !shiftKey && WITH_CONTROL[key.toLowerCase()];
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
  if (key === "Backspace") isStartingName = false;
  if (target === $("search") && isStartingName && key.length === 1) return null;
  const option = !typed() && choice.options[KEYS.indexOf(key)];
  if (option) return () => choose(option);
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
