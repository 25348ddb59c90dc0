// Start-up.

import * as api from "./api.js";
import * as browsing from "./browsing.js";
import "./clicks.js";
import { findName } from "./dialogs/name.js";
import { $ } from "./dom.js";
import "./keys.js";
import { state } from "./state.js";
import { beatNow } from "./sync.js";
import { placeTarget } from "./views/conversation.js";
import { drawStatus } from "./views/status.js";

const RETRY_MS = 2000;

async function start() {
  try {
    const { name, has_audio, status } = await api.get("project");
    Object.assign(state, { project: name, hasAudio: has_audio, status });
    $("project").textContent = name;
    document.title = `${name} · activedac`;
    drawStatus();
    await findName();
  } catch {
    setTimeout(start, RETRY_MS); // The banner says what is wrong.
  }
}

$("filters").oninput = browsing.find;
$("filters").addEventListener("focusin", browsing.showFilters);
$("filters").onreset = () => $("filters").classList.remove("started");
addEventListener("submit", (event) => event.preventDefault());
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("close", () => document.activeElement.closest("button")?.blur());
}
if (/Mac|iPad/.test(navigator.platform)) {
  for (const key of document.querySelectorAll(".ctrl")) key.textContent = "⌘";
}
new ResizeObserver(placeTarget).observe($("conversation"));
addEventListener("pagehide", api.leave);
// Browsers slow down a hidden tab's timers, so its item may be out of date.
addEventListener("visibilitychange", () => document.hidden || !state.annotator || beatNow());
start();
