// The list beside the conversation, and its filters.

import { $, element, number, tag, userText } from "../dom.js";
import { actNames, state } from "../state.js";

const { act: actFilter, by: personFilter } = $("filters").elements;

function setChoices(select, names) {
  const { value, options } = select;
  if (names.join("\n") === [...options].slice(1).map((option) => option.value).join("\n")) return;
  select.replaceChildren(options[0], ...names.map((name) => new Option(name, name)));
  select.value = names.includes(value) ? value : "";
}

export const drawPeople = (names) => setChoices(personFilter, names);

function line(hit, place) {
  const made = element("button", "", userText(hit.text || "(no text)", "name"));
  if (hit.act || hit.status === "skipped") made.append(tag(hit.act));
  made.dataset.place = place;
  made.classList.toggle("shown", Boolean(state.opened) && place === state.list.place);
  return made;
}

export function drawList() {
  const { kind, title, hits, total, hasMore } = state.list;
  document.body.classList.toggle("listing", kind !== "own");
  setChoices(actFilter, actNames());
  $("list-title").textContent = title;
  $("list-size").textContent = number(Math.max(total, hits.length));
  $("like").hidden = !actFilter.value;
  $("more").hidden = !hasMore;
  $("more").textContent = `Show more (${number(hits.length)} shown)`;
  $("hits").replaceChildren(...(hits.length ? hits.map(line) : [element("p", "note", "None.")]));
  const open = $("hits").querySelector(".shown");
  if (open) $("answers").scrollTop = open.offsetTop - $("answers").clientHeight / 2;
}
