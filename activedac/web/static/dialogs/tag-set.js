// Reading and changing the tag set.

import * as api from "../api.js";
import { findAct, findLike } from "../browsing.js";
import { $, number, tell, warn } from "../dom.js";
import { enqueue } from "../state.js";
import { refetch } from "../sync.js";
import { meaning } from "../views/acts.js";

const items = (text, separator) => text.split(separator).map((item) => item.trim()).filter(Boolean);

const apply = (send) =>
  enqueue(async () => {
    const outcome = $("tag-set-outcome");
    try {
      const { message } = await send();
      await refetch();
      await drawTagSet();
      tell(message, outcome);
    } catch (error) {
      warn(error.message, outcome);
    }
  });

const change = (call, body) => apply(() => api.post(call, body));

function editor(act, acts) {
  const { name, description, examples, count } = act;
  const made = $("act-editor").content.firstElementChild.cloneNode(true);
  const part = (selector) => made.querySelector(selector);
  const value = (field) => part(`[name=${field}]`).value;
  const leaveFor = (action) => () => {
    $("tag-set-dialog").close();
    action(name);
  };
  const others = acts.filter((other) => other !== act);

  part(".name").textContent = part("[name=to]").value = name;
  part(".count").textContent = number(count);
  part(".meaning").append(...meaning(act));
  part("[name=description]").value = description;
  part("[name=examples]").value = examples.join("\n");
  part("[name=other]").append(...others.map((other) => new Option(other.name, other.name)));

  made.ontoggle = () => made.open && made.scrollIntoView({ block: "nearest" });
  part(".describe").onsubmit = () =>
    change("acts/describe", {
      name,
      description: value("description"),
      examples: items(value("examples"), "\n"),
    });
  part(".rename").onsubmit = () => change("acts/rename", { name, to: value("to") });
  part(".merge").onsubmit = () => change("acts/rename", { name, to: value("other") });
  part(".split").onsubmit = () => change("acts/split", { name, into: items(value("into"), ",") });
  part(".remove").onclick = () => change("acts/remove", { name });
  part(".rows").onclick = leaveFor(findAct);
  part(".like").onclick = leaveFor(findLike);
  return made;
}

async function drawTagSet() {
  const { acts, last_change } = await api.get("acts");
  $("act-editors").replaceChildren(...acts.map((act) => editor(act, acts)));
  $("add-act").reset();
  $("undo-act").hidden = !last_change;
  $("undo-act").textContent = `Undo: ${last_change}`;
  $("undo-act").onclick = () => change("acts/undo", { last_change });
}

export const showTagSet = () =>
  enqueue(async () => {
    await drawTagSet();
    tell("", $("tag-set-outcome"));
    $("tag-set-dialog").showModal();
  });

$("add-act").onsubmit = () => change("acts", { name: $("new-act").value });
$("codebook").onchange = ({ target }) => {
  const [file] = target.files;
  target.value = "";
  if (file) apply(() => api.upload("codebook", file));
};
$("load-codebook").onclick = () => $("codebook").click();
