// What each button does.

import { play, playAround } from "./audio.js";
import * as browsing from "./browsing.js";
import { askForCorrection } from "./dialogs/correct.js";
import { showHistory } from "./dialogs/history.js";
import { askName } from "./dialogs/name.js";
import { showMeasures, showStatus } from "./dialogs/report.js";
import { askWhereToSplit, join } from "./dialogs/split.js";
import { reverseInTagSet, showTagSet } from "./dialogs/tag-set.js";
import { $, notify } from "./dom.js";
import { choose, confirm, skip, toggleWhy, turnTo } from "./labelling.js";
import { noteUnused } from "./state.js";
import { redo, undo, undoSaved } from "./undoing.js";
import { choice, describe } from "./views/acts.js";
import { filters } from "./views/list.js";

const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 12;

const optionAt = (target) => choice.options[target.closest(".act")?.dataset.place];

const BUTTONS = {
  ".act": (button) => choose(optionAt(button)),
  "#done": confirm,
  "#questions button": (button) => turnTo(button.dataset.dimension),
  "#skip": skip,
  "#undo": undo,
  "#redo": redo,
  "#undo-act": () => reverseInTagSet(undoSaved),
  "#redo-act": () => reverseInTagSet(redo),
  "#play": play,
  "#play-around": playAround,
  "#edit": askForCorrection,
  "#dismiss": () => notify(""),
  "#split": askWhereToSplit,
  "#join": join,
  "#why": toggleWhy,
  "#earlier, #back": () => browsing.step(-1),
  "#forward": () => browsing.step(1),
  "#resume, #close-list": browsing.resume,
  "#hits button": (button) => browsing.open(Number(button.dataset.place)),
  "#more": browsing.loadMore,
  "#counts button": (button) => browsing.findAct(button.dataset),
  "#like": () => browsing.findLike(filters()),
  "#review": browsing.review,
  "#annotator": () => askName(),
  ".tag-set": showTagSet,
  ".history": showHistory,
  ".report": showStatus,
  "#measures": showMeasures,
  "[data-dialog]": (button) => $(button.dataset.dialog).showModal(),
  ".close": (button) => button.closest("dialog").close(),
};

// The second half of a double click would answer the next item, or undo one more change.
const ONCE_PER_DOUBLE_CLICK = ".act, #done, #skip, #undo, #redo, #undo-act, #redo-act";
let lastClick = null;
function isSecondClick(click) {
  const isSecond =
    lastClick &&
    click.timeStamp - lastClick.timeStamp < DOUBLE_CLICK_MS &&
    Math.hypot(click.x - lastClick.x, click.y - lastClick.y) < DOUBLE_CLICK_PIXELS;
  if (!isSecond) lastClick = click;
  return isSecond;
}

addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const [, action] = Object.entries(BUTTONS).find(([which]) => button?.matches(which)) ?? [];
  if (!action) return;
  const isByPointer = event.detail > 0;
  // A button that kept the focus would be pressed again by Enter or Space.
  if (isByPointer) button.blur();
  if (isByPointer && button.matches(ONCE_PER_DOUBLE_CLICK) && isSecondClick(event)) {
    return noteUnused("two clicks within half a second count as one");
  }
  button.closest(":popover-open")?.hidePopover();
  action(button);
});

for (const type of ["pointerover", "focusin"]) {
  $("acts").addEventListener(type, ({ target }) => describe(optionAt(target)?.act));
}
$("acts").onpointerleave = () => describe();
