// Who is labelling. A tab keeps its name, and a new tab takes the browser's latest.

import * as api from "../api.js";
import { $ } from "../dom.js";
import { linkedName } from "../link.js";
import { state } from "../state.js";
import { begin } from "../sync.js";

let isNamed = false;
let namesInUse = [];

function takeName(name) {
  isNamed = true;
  sessionStorage.setItem("annotator", name);
  localStorage.setItem("annotator", name);
  begin(name);
}

function noteNameInUse() {
  $("name-in-use").hidden = !namesInUse.includes($("name").value.trim().toLowerCase());
}

export async function askName(proposed = state.annotator) {
  $("name").value = proposed;
  $("name-dialog").showModal();
  $("name").select();
  const names = await api.get("annotators").catch(() => []);
  namesInUse = names.filter((name) => name !== state.annotator).map((name) => name.toLowerCase());
  noteNameInUse();
}

export async function findName() {
  // Claimed even by a tab that has a name, so that no later visitor gets it.
  const owner = await api.post("claim-name");
  const ofTab = sessionStorage.getItem("annotator");
  const ofBrowser = localStorage.getItem("annotator");
  if (ofTab && !linkedName) {
    isNamed = true;
    return begin(ofTab);
  }
  // The command named one person and this browser remembers another: only they can tell.
  if (owner && !owner.is_login && ofBrowser && ofBrowser !== owner.name) return askName(owner.name);
  const name = linkedName ?? ofBrowser ?? owner?.name;
  return name ? takeName(name) : askName();
}

$("name").oninput = noteNameInUse;
$("name-dialog").onclose = () => isNamed || askName();
$("name-dialog").onsubmit = () => {
  takeName($("name").value.trim().replace(/\s+/g, " ").normalize());
  $("name-dialog").close();
};
