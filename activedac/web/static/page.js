// Keys, clicks and start-up.

import * as api from "./api.js";
import * as labelling from "./labelling.js";
import { $, KEYS, placeTarget } from "./view.js";

const { state } = labelling;
const scrollBy = (pages) => $("conversation").scrollBy(0, pages * $("conversation").clientHeight);

const WITH_CONTROL = {
  z: labelling.undo,
  e: () => $("export-dialog").showModal(),
  k: () => $("find").select(),
};
const PLAIN = {
  ArrowRight: labelling.skip,
  ArrowLeft: labelling.undo,
  ArrowUp: () => labelling.step(1),
  ArrowDown: () => labelling.step(-1),
  PageUp: () => scrollBy(-0.5),
  PageDown: () => scrollBy(0.5),
  Escape: labelling.resume,
  "/": () => $("search").focus(),
  "?": () => $("help-dialog").showModal(),
};
const MAY_REPEAT = ["ArrowUp", "ArrowDown", "PageUp", "PageDown"];

function searchAction({ key, shiftKey }) {
  const { options, selected } = state;
  if (key === "Escape") return labelling.clearSearch;
  if (!$("search").value.trim()) return key.length > 1 && PLAIN[key];
  const added = shiftKey && options.find((option) => option.isNew);
  return {
    Enter: () => labelling.choose(added || options[selected]),
    ArrowDown: () => labelling.drawOptions(Math.min(selected + 1, options.length - 1)),
    ArrowUp: () => labelling.drawOptions(Math.max(selected - 1, 0)),
  }[key];
}

function findAction({ key }) {
  if (key === "Escape") return labelling.resume;
  if (!["Enter", "ArrowDown", "ArrowUp"].includes(key)) return null;
  return () => {
    $("find").blur();
    labelling.step(1);
  };
}

function actionFor(event) {
  const { key } = event;
  const dialog = document.querySelector("dialog[open]");
  if (dialog) {
    const button = [...dialog.querySelectorAll("button")].find((b) => b.dataset.key === key);
    return button && (() => button.click());
  }
  if ((event.ctrlKey || event.metaKey) && !event.altKey) {
    const isEditing = event.target.value && key.toLowerCase() === "z";
    return !isEditing && !event.shiftKey && WITH_CONTROL[key.toLowerCase()];
  }
  if (event.altKey && !event.ctrlKey) return null;
  if (event.target === $("find")) return findAction(event);
  if (event.target === $("search")) return searchAction(event);
  if (KEYS.includes(key) && !labelling.isSearching()) {
    return () => labelling.choose(state.options[KEYS.indexOf(key)]);
  }
  if (PLAIN[key]) return PLAIN[key];
  // The browser then types the character into the box.
  if (/^(\S|Dead|Process)$/u.test(key)) $("search").focus();
  return null;
}

addEventListener("keydown", (event) => {
  const action = !event.isComposing && event.key && actionFor(event);
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not label item after item.
  if (!event.repeat || MAY_REPEAT.includes(event.key)) action();
});

// Nor may a double click answer the next item too.
let lastClick = 0;
$("choosing").addEventListener(
  "click",
  (event) => {
    const isSecond = event.detail > 1 && event.target.closest(".act, #skip");
    if (isSecond && event.timeStamp - lastClick < 250) event.stopPropagation();
    lastClick = event.timeStamp;
  },
  true,
);

function askName() {
  $("name").value = state.annotator;
  $("name-dialog").showModal();
  $("name").select();
}

$("search").oninput = () => labelling.drawOptions();
$("find").oninput = labelling.find;
$("skip").onclick = labelling.skip;
$("undo").onclick = labelling.undo;
$("earlier").onclick = PLAIN.ArrowUp;
$("resume").onclick = labelling.resume;
$("export").onclick = WITH_CONTROL.e;
$("help").onclick = PLAIN["?"];
$("annotator").onclick = askName;
$("name-dialog").onclose = () => state.annotator || askName();
$("name-dialog").onsubmit = (event) => {
  event.preventDefault();
  state.annotator = $("name").value.trim();
  localStorage.setItem("annotator", state.annotator);
  sessionStorage.setItem("annotator", state.annotator);
  $("name-dialog").close();
  labelling.begin(state.annotator);
};
for (const button of document.querySelectorAll("[data-format], .close")) {
  button.onclick = () => {
    button.closest("dialog").close();
    if (button.dataset.format) labelling.exportAs(button.dataset.format);
  };
}
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("close", () => document.activeElement.blur());
}
if (/Mac|iPad/.test(navigator.platform)) {
  for (const key of document.querySelectorAll(".ctrl")) key.textContent = "⌘";
}
new ResizeObserver(placeTarget).observe($("conversation"));
addEventListener("pagehide", api.leave);

try {
  const { name, annotator, status } = await api.get("project");
  Object.assign(state, { project: name, identity: status.identity });
  $("project").textContent = name;
  document.title = `${name} · activedac`;
  const known = sessionStorage.getItem("annotator") || annotator || localStorage.getItem("annotator");
  if (known) labelling.begin(known);
  else askName();
  labelling.keepAlive();
} catch (error) {
  $("empty").textContent = error.message;
  $("empty").hidden = false;
  $("conversation").hidden = true;
}
