// What this person has done, the newest first.

import * as api from "../api.js";
import { $, element, tell, userText } from "../dom.js";
import { enqueue } from "../state.js";

const PAGE_SIZE = 100;
const STEPS = { do: "", undo: "Undone: ", redo: "Redone: " };
const WHEN = new Intl.DateTimeFormat([], { dateStyle: "short", timeStyle: "short" });

function line({ step, summary, time, is_undone }) {
  const what = element("span", is_undone ? "undone" : "", STEPS[step], userText(summary));
  return element("li", "", element("span", "note", time && WHEN.format(new Date(time))), what);
}

async function drawHistory(limit) {
  const changes = await api.get("history", { limit });
  $("changes").replaceChildren(...changes.map(line));
  tell(changes.length ? "" : "You have changed nothing yet.", $("history-outcome"));
  $("more-changes").hidden = changes.length < limit;
  $("more-changes").onclick = () => enqueue(() => drawHistory(limit * 2));
}

export const showHistory = () =>
  enqueue(async () => {
    await drawHistory(PAGE_SIZE);
    $("history-dialog").showModal();
  });
