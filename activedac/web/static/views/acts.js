// The buttons that give an act, and the box that narrows them down.

import { KEYS, actsByKey, hasFewActs } from "../act-keys.js";
import { $, element, sentence, userText } from "../dom.js";
import { matches } from "../matching.js";
import { actNames, shown, state } from "../state.js";

// `options` are {act, isNew}, with no act for a key that has lost its own.
// While something is typed, Enter gives the one at `selected`.
export const choice = { options: [], selected: 0 };

export const typed = () => $("search").value.trim();

export function clearTyped() {
  const hadText = $("search").value !== "";
  $("search").value = "";
  $("search").blur();
  if (hadText) drawActs();
}

function optionsFor(item) {
  if (!item) return [];
  if (typed()) return matches(item.acts, typed());
  return actsByKey(item).map((act) => ({ act }));
}

export function drawActs(selected) {
  const item = shown();
  choice.options = optionsFor(item);
  // Enter alone adds only the first act, so that a typing slip can't become one.
  choice.selected = selected ?? (choice.options[0]?.isNew && actNames().length ? -1 : 0);
  const buttons = choice.options
    .slice(0, choice.options.findLastIndex(({ act }) => act) + 1)
    .map((option, place) => (option.act ? button(option, place, item) : element("span", "gap")));
  const hint = element("p", "note", "No acts yet. Type the first one's name.");
  // The box keeps its height while someone types, so that nothing else moves.
  $("acts").style.height = typed() ? `${$("acts").offsetHeight}px` : "";
  $("acts").classList.toggle("few", hasFewActs());
  $("acts").replaceChildren(...(item && !buttons.length ? [hint] : buttons));
  $("acts").scrollTop = 0;
  if (typed()) buttons[choice.selected]?.scrollIntoView({ block: "nearest" });
  describe();
}

const suggestion = (item) => (item?.ranked ? item.acts[0] : null);

function button({ act, isNew }, place, item) {
  // A long name wraps after an underscore, rather than inside a word.
  const pieces = (isNew ? `Add “${act}”` : act).split(/(?<=_)/);
  const name = element("bdi", "name", ...pieces.flatMap((piece) => [piece, element("wbr", "")]));
  const made = element("button", "act", name);
  const isSelected = typed() && place === choice.selected;
  const isSuggested = !typed() && act === suggestion(item);
  if (isSelected || isNew) made.append(element("kbd", "", isSelected ? "Enter" : "Shift Enter"));
  if (!typed() && KEYS[place]) made.prepend(element("kbd", "", KEYS[place]));
  if (isSuggested) made.setAttribute("aria-description", "The model's suggestion");
  made.dataset.place = place;
  made.classList.toggle("keyless", !typed() && !KEYS[place]);
  made.classList.toggle("new", Boolean(isNew));
  made.classList.toggle("selected", Boolean(isSelected));
  made.classList.toggle("suggested", isSuggested);
  made.classList.toggle("current", Boolean(state.opened) && act === currentAct(item));
  return made;
}

const currentAct = (item) => (item.decided ? item.act : (item.own_act ?? item.act));

// One line explains the act that is pointed at, else the selected or suggested one.
export function describe(pointedAt) {
  const { acts } = state.status;
  const usual = typed() ? choice.options[choice.selected]?.act : suggestion(shown());
  const act = acts.find(({ name }) => name === (pointedAt ?? usual));
  $("meaning").hidden = !acts.some(isDescribed);
  $("meaning").replaceChildren(
    ...(act && isDescribed(act) ? [...sentence`${act.name}: `, ...meaning(act)] : []),
  );
}

const isDescribed = ({ description, examples }) => Boolean(description || examples.length);

export const meaning = ({ description, examples }) => [
  userText(description),
  ...examples.flatMap((example) => [" ", element("q", "", userText(example))]),
];
