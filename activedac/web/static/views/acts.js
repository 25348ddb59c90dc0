// The buttons that give an act, and the box that narrows them down.

import { KEYS, actsByKey, hasFewActs } from "../act-keys.js";
import { NONE, actsIn, chosen, question } from "../draft.js";
import { $, element, sentence, userText } from "../dom.js";
import { matches } from "../matching.js";
import { actsOf, hasDimensions, shown, state } from "../state.js";

const NO_ACTS = "No acts yet. Type the first one's name.";
const ONLY_CONTEXT = "This speaker is only context, and gets no act.";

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

function optionsFor(asked) {
  if (!asked) return [];
  const { dimension, several } = asked;
  const [known, ticked] = [asked.acts.map(String), chosen(asked) ?? []];
  const added = ticked.filter((act) => !known.includes(act));
  if (typed()) return matches([...known, ...added, ...(several ? [NONE] : [])], typed());
  const byKey = actsByKey(dimension, several ? [...ticked, ...known] : known);
  return [...byKey, ...added].map((act) => ({ act }));
}

let drawnFor = "";

export function drawActs(selected) {
  const [item, asked, box] = [shown(), question(), $("acts")];
  choice.options = optionsFor(asked);
  // Enter alone adds only the first act, so that a typing slip can't become one.
  choice.selected = selected ?? (choice.options[0]?.isNew && asked.acts.length ? -1 : 0);
  const buttons = choice.options
    .slice(0, choice.options.findLastIndex(({ act }) => act) + 1)
    .map((option, place) => (option.act ? button(option, place, asked) : element("span", "gap")));
  const hint = element("p", "note", asked ? NO_ACTS : ONLY_CONTEXT);
  // The box keeps its height while someone types, and its place and focus while they tick acts.
  const drawing = `${item?.row} ${asked?.dimension} ${typed()}`;
  const [top, focused] = drawing === drawnFor ? [box.scrollTop, box.querySelector(":focus")] : [0];
  drawnFor = drawing;
  box.style.height = typed() ? `${box.offsetHeight}px` : "";
  const areFew = hasFewActs(asked?.dimension);
  box.classList.toggle("few", areFew && !hasDimensions());
  $("search").placeholder = areFew ? "Type to find or add an act" : `Find among ${asked.acts.length} acts`;
  box.replaceChildren(...(item && !buttons.length ? [hint] : buttons));
  box.scrollTop = top;
  if (typed()) buttons[choice.selected]?.scrollIntoView({ block: "nearest" });
  describe();
  buttons[focused?.dataset.place]?.focus();
}

const suggestions = (asked) => (asked?.ranked ? actsIn(asked.dimension, asked.suggested) : []);

function button({ act, isNew }, place, asked) {
  // A long name wraps after an underscore, rather than inside a word.
  const pieces = (isNew ? `Add “${act}”` : act).split(/(?<=_)/);
  const name = element("bdi", "name", ...pieces.flatMap((piece) => [piece, element("wbr", "")]));
  const made = element("button", "act", name);
  const isSelected = typed() && place === choice.selected;
  const isSuggested = !typed() && suggestions(asked).includes(act);
  const isChosen = Boolean(chosen(asked)?.includes(act));
  if (isSelected || isNew) made.append(element("kbd", "", isSelected ? "Enter" : "Shift Enter"));
  if (!typed() && KEYS[place]) made.prepend(element("kbd", "", KEYS[place]));
  if (isSuggested) made.setAttribute("aria-description", "The model's suggestion");
  if (asked.several) made.setAttribute("aria-pressed", isChosen);
  made.dataset.place = place;
  made.classList.toggle("keyless", !typed() && !KEYS[place]);
  made.classList.toggle("new", Boolean(isNew));
  made.classList.toggle("selected", Boolean(isSelected));
  made.classList.toggle("suggested", isSuggested);
  made.classList.toggle("current", isChosen);
  return made;
}

// One line explains the act that is pointed at, else the selected or suggested one.
export function describe(pointedAt) {
  const asked = question();
  const usual = typed() ? choice.options[choice.selected]?.act : suggestions(asked)[0];
  const act = actsOf(asked?.dimension).find(({ name }) => name === (pointedAt ?? usual));
  $("meaning").hidden = !state.status.acts.some(isDescribed);
  $("meaning").replaceChildren(
    ...(act && isDescribed(act) ? [...sentence`${act.name}: `, ...meaning(act)] : []),
  );
}

const isDescribed = ({ description, examples }) => Boolean(description || examples.length);

export const meaning = ({ description, examples }) => [
  userText(description),
  ...examples.flatMap((example) => [" ", element("q", "", userText(example))]),
];
