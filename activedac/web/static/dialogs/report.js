// The status report, and the measures.

import * as api from "../api.js";
import { $, download, tell, warn } from "../dom.js";
import { fileName } from "./files.js";

// This keeps the report's styles apart from the page's. A frame would also keep Esc to itself.
const report = $("report").attachShadow({ mode: "open" });

let latest = null;

async function load(call, query) {
  const request = (latest = api.report(call, query));
  $("report").hidden = $("save-report").hidden = true;
  tell("Working out the figures…", $("report-outcome"));
  try {
    const html = await request;
    if (request !== latest) return;
    const parsed = new DOMParser().parseFromString(html, "text/html");
    report.replaceChildren(...parsed.querySelectorAll("style"), parsed.body);
    $("save-report").onclick = () => download(new Blob([html]), fileName(`${call}.html`));
    $("report").hidden = $("save-report").hidden = false;
    tell("", $("report-outcome"));
  } catch (error) {
    if (request === latest) warn(error.message, $("report-outcome"));
  }
}

function show(call, title) {
  $("report-name").textContent = title;
  $("compare").parentElement.hidden = call !== "measures";
  $("report-dialog").showModal();
  load(call);
}

export const showStatus = () => show("report", "Status and report");

export async function showMeasures() {
  $("compare").replaceChildren(new Option("Nothing", ""));
  show("measures", "Measures");
  const columns = await api.get("columns").catch(() => []);
  $("compare").append(...columns.map((name) => new Option(name, name)));
}

$("compare").onchange = ({ target }) => load("measures", { compare: target.value });
