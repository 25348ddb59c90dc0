// Splitting a turn at a word, and joining its parts again.

import * as api from "../api.js";
import { showOwnAnswers } from "../browsing.js";
import { $, element, sentence, tell, warn } from "../dom.js";
import { withShownItem } from "../labelling.js";
import { enqueue } from "../state.js";
import { change } from "../sync.js";
import { draw } from "../views/page.js";
import { confirm } from "./confirm.js";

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

async function backToNewItems(message) {
  await showOwnAnswers().finally(draw);
  tell(message);
}

const split = (row, at) =>
  enqueue(async () => {
    await change("split", { row, at });
    await backToNewItems("Split in two. Give each part its act.");
  });

export const join = () =>
  withShownItem(async ({ row }) => {
    const setAside = await api.get("set-aside", { row, join: true });
    if (setAside && !(await confirm("Join", setAside))) return;
    const { turn } = await change("join", { row });
    await backToNewItems(sentence`Joined: ${turn.text}`);
  });

export const askWhereToSplit = () => withShownItem(showWords);

async function showWords({ row, text }) {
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
  $("set-aside").textContent = await api.get("set-aside", { row });
  $("words").replaceChildren(...buttons);
  $("split-dialog").showModal();
  buttons[1].focus();
}

$("words").onkeydown = ({ key, target }) => {
  const [back, forward] = [target.previousElementSibling, target.nextElementSibling];
  const [left, right] = $("words").matches(":dir(rtl)") ? [forward, back] : [back, forward];
  ({ ArrowLeft: left, ArrowRight: right })[key]?.focus();
};
