// The list beside the conversation, and its filters.

import { NONE } from "../draft.js";
import { $, element, number, tags, userText } from "../dom.js";
import { actsOf, hasDimensions, state } from "../state.js";

const { act: actFilter, by: personFilter } = $("filters").elements;

// An option's `id` tells it from one of the same name in another dimension.
const option = (name, dimension = "") => {
  const made = new Option(name, name);
  Object.assign(made.dataset, { dimension, id: JSON.stringify([name, dimension]) });
  return made;
};

function choose(select, id) {
  select.selectedIndex = Math.max(0, [...select.options].findIndex((one) => one.dataset.id === id));
}

function setChoices(select, choices) {
  const [any, ...present] = select.children;
  const isSame = (choice, place) => choice.isEqualNode(present[place]);
  if (choices.length === present.length && choices.every(isSame)) return;
  const { id } = select.selectedOptions[0].dataset;
  select.replaceChildren(any, ...choices);
  choose(select, id);
}

function actChoices({ name: label, several }) {
  const names = [...actsOf(label).map(({ name }) => name), ...(several ? [NONE] : [])];
  const options = names.map((name) => option(name, label));
  return hasDimensions() ? Object.assign(element("optgroup", "", ...options), { label }) : options;
}

export const drawPeople = (names) => setChoices(personFilter, names.map((name) => option(name)));

export const filterByAct = (act, dimension) => choose(actFilter, option(act, dimension).dataset.id);

export function filters() {
  const { dimension = "" } = hasDimensions() ? actFilter.selectedOptions[0].dataset : {};
  return { ...Object.fromEntries(new FormData($("filters"))), dimension };
}

function line(hit, place) {
  const made = element("button", "", userText(hit.text || "(no text)", "name"));
  made.append(...tags(hit.labels));
  if (["skipped", "context"].includes(hit.status)) made.append(userText(hit.status, "tag skipped"));
  made.dataset.place = place;
  made.classList.toggle("shown", Boolean(state.opened) && place === state.list.place);
  return made;
}

export function drawList() {
  const { kind, title, hits, total, hasMore } = state.list;
  document.body.classList.toggle("listing", kind !== "own");
  setChoices(actFilter, state.status.dimensions.flatMap(actChoices));
  $("list-title").textContent = title;
  $("list-size").textContent = number(Math.max(total, hits.length));
  $("like").hidden = !actFilter.value;
  $("more").hidden = !hasMore;
  $("more").textContent = `Show more (${number(hits.length)} shown)`;
  $("hits").replaceChildren(...(hits.length ? hits.map(line) : [element("p", "note", "None.")]));
  const open = $("hits").querySelector(".shown");
  if (open) $("answers").scrollTop = open.offsetTop - $("answers").clientHeight / 2;
}
