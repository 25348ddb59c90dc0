// What each button does.

import * as browsing from "./browsing.js";
import { showReport } from "./dialogs/files.js";
import { askName } from "./dialogs/name.js";
import { askWhereToSplit } from "./dialogs/split.js";
import { showTagSet } from "./dialogs/tag-set.js";
import { $ } from "./dom.js";
import { choose, join, skip, toggleWhy, undo } from "./labelling.js";
import { choice, describe } from "./views/acts.js";

const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 12;

const optionAt = (target) => choice.options[target.closest(".act")?.dataset.place];

const BUTTONS = {
  ".act": (button) => choose(optionAt(button)),
  "#skip": skip,
  "#undo": undo,
  "#split": askWhereToSplit,
  "#join": join,
  "#why": toggleWhy,
  "#earlier, #back": () => browsing.step(-1),
  "#forward": () => browsing.step(1),
  "#resume, #close-list": browsing.resume,
  "#hits button": (button) => browsing.open(Number(button.dataset.place)),
  "#more": browsing.loadMore,
  "#counts button": (button) => browsing.findAct(button.dataset.act),
  "#like": () => browsing.findLike($("filters").elements.act.value),
  "#review": browsing.review,
  "#annotator": () => askName(),
  ".tag-set": showTagSet,
  ".report": showReport,
  "[data-dialog]": (button) => $(button.dataset.dialog).showModal(),
  ".close": (button) => button.closest("dialog").close(),
};

// The second half of a double click would land on the next item.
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
  if (isByPointer && button.matches(".act, #skip") && isSecondClick(event)) return;
  button.closest(":popover-open")?.hidePopover();
  action(button);
});

for (const type of ["pointerover", "focusin"]) {
  $("acts").addEventListener(type, ({ target }) => describe(optionAt(target)?.act));
}
$("acts").onpointerleave = () => describe();
