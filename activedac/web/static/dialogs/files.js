// Files in and out: more data, and exports.

import * as api from "../api.js";
import { $, download, element, sentence, tell, warn } from "../dom.js";
import { enqueue, state } from "../state.js";
import { refetch } from "../sync.js";

export const fileName = (ending) => `${state.project.replace(/\.[^.]*$/, "")}-${ending}`;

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
  enqueue(refetch);
};
for (const button of document.querySelectorAll("[data-format]")) {
  button.onclick = () => {
    $("export-dialog").close();
    exportAs(button.dataset.format);
  };
}
