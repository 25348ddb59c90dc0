// Files in and out: more data, exports and the report.

import * as api from "../api.js";
import { $, download, element, sentence, tell, warn } from "../dom.js";
import { state } from "../state.js";
import { beatNow } from "../sync.js";

const fileName = (ending) => `${state.project.replace(/\.[^.]*$/, "")}-${ending}`;

async function exportAs(format) {
  const name = fileName(format === "project" ? "copy.project" : `labels.${format}`);
  tell("Exporting…");
  try {
    download(await api.exported(format), name);
    tell(sentence`Exported ${name}`);
  } catch (error) {
    warn(error.message);
  }
}

export async function showReport() {
  $("report").hidden = $("save-report").hidden = true;
  tell("Working out the figures…", $("report-outcome"));
  $("report-dialog").showModal();
  try {
    $("report").srcdoc = await api.report();
    $("report").hidden = $("save-report").hidden = false;
    tell("", $("report-outcome"));
  } catch (error) {
    warn(error.message, $("report-outcome"));
  }
}

async function addFile(file) {
  const line = $("data-outcomes").appendChild(element("li", ""));
  tell(sentence`${file.name}: reading…`, line);
  try {
    tell(sentence`${file.name}: ${(await api.upload("data", file)).message}`, line);
  } catch (error) {
    warn(sentence`${file.name} was not added. ${error.message}`, line);
  }
}

$("data-files").onchange = async ({ target }) => {
  const files = [...target.files];
  target.value = "";
  $("data-outcomes").replaceChildren();
  for (const file of files) await addFile(file);
  beatNow();
};
$("save-report").onclick = () => download(new Blob([$("report").srcdoc]), fileName("report.html"));
for (const button of document.querySelectorAll("[data-format]")) {
  button.onclick = () => {
    $("export-dialog").close();
    exportAs(button.dataset.format);
  };
}
