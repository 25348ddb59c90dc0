// The status report, and the measures.

import * as api from "../api.js";
import { $, download, tell, warn } from "../dom.js";
import { state } from "../state.js";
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

// The person's choice among the `options` is sent as `field`.
function show(call, title, field, label, options) {
  const select = $("report-choice");
  $("report-name").textContent = title;
  $("report-label").textContent = label;
  select.parentElement.hidden = options.length < 2;
  select.replaceChildren(...options);
  select.onchange = () => load(call, { [field]: select.value });
  $("report-dialog").showModal();
  select.onchange();
}

const asOption = (name) => new Option(name, name);

export function showStatus() {
  const names = state.status.dimensions.map(({ name }) => name);
  show("report", "Status and report", "dimension", "Dimension", names.map(asOption));
}

export async function showMeasures() {
  const columns = await api.get("columns").catch(() => []);
  const options = [new Option("Nothing", ""), ...columns.map(asOption)];
  show("measures", "Measures", "compare", "Compare by", options);
}
