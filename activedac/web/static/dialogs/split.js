// Choosing the word at which a turn is split.

import { $, element, warn } from "../dom.js";
import { split } from "../labelling.js";
import { shown } from "../state.js";

const WRITTEN_WITHOUT_SPACES =
  /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

// Each word keeps the punctuation and the spaces that follow it.
function words(text) {
  const found = [];
  for (const { segment } of new Intl.Segmenter([], { granularity: "word" }).segment(text)) {
    const followsSpace = /\S\s+$/.test(found.at(-1) ?? "") && /\S/.test(segment);
    if (!found.length || followsSpace || WRITTEN_WITHOUT_SPACES.test(segment)) found.push("");
    found[found.length - 1] += segment;
  }
  return found;
}

export function askWhereToSplit() {
  if (!shown()) return;
  const { row, text } = shown();
  const all = words(text);
  if (all.length < 2) return warn("One word can't be split.");
  const buttons = all.map((word, place) => {
    const button = element("button", "", word.trim());
    button.disabled = place === 0;
    button.onclick = () => {
      $("split-dialog").close();
      // The server counts code points, where `length` would count an emoji twice.
      split(row, [...all.slice(0, place).join("")].length);
    };
    return button;
  });
  $("words").replaceChildren(...buttons);
  $("split-dialog").showModal();
  buttons[1].focus();
}

$("words").onkeydown = ({ key, target }) => {
  const [back, forward] = [target.previousElementSibling, target.nextElementSibling];
  const [left, right] = $("words").matches(":dir(rtl)") ? [forward, back] : [back, forward];
  ({ ArrowLeft: left, ArrowRight: right })[key]?.focus();
};
