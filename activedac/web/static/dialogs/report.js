// The status report.

import * as api from "../api.js";
import { $, download, tell, warn } from "../dom.js";
import { fileName } from "./files.js";

// This keeps the report's styles apart from the page's. A frame would also keep Esc to itself.
const report = $("report").attachShadow({ mode: "open" });

export async function showReport() {
  $("report").hidden = $("save-report").hidden = true;
  tell("Working out the figures…", $("report-outcome"));
  $("report-dialog").showModal();
  try {
    const html = await api.report();
    const parsed = new DOMParser().parseFromString(html, "text/html");
    report.replaceChildren(...parsed.querySelectorAll("style"), parsed.body);
    $("save-report").onclick = () => download(new Blob([html]), fileName("report.html"));
    $("report").hidden = $("save-report").hidden = false;
    tell("", $("report-outcome"));
  } catch (error) {
    warn(error.message, $("report-outcome"));
  }
}
