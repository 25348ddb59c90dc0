// Reading and changing the tag set.

import * as api from "../api.js";
import { findAct, findLike } from "../browsing.js";
import { $, number, tell } from "../dom.js";
import { actsOf, enqueue, hasDimensions, state } from "../state.js";
import { change, refetch } from "../sync.js";
import { meaning } from "../views/acts.js";

const items = (text, separator) => text.split(separator).map((item) => item.trim()).filter(Boolean);

const apply = (send) =>
  enqueue(async () => {
    const { message } = await send();
    await refetch();
    drawTagSet();
    tell(message, $("tag-set-outcome"));
  });

const edit = (call, body) => apply(() => change(call, body));

// Sends only what was edited. If a colleague's came first, shows that and keeps what was typed.
function describer({ id, dimension, name, description, examples }) {
  let seen = [description, examples];
  return (typed, typedExamples) =>
    change("acts/describe", {
      dimension,
      name,
      seen,
      description: typed === description ? null : typed,
      examples: typedExamples.join("\n") === examples.join("\n") ? null : typedExamples,
    }).catch((error) => {
      const now = state.status.acts.find((act) => act.id === id);
      if (error.status !== api.CONFLICT || !now) throw error;
      seen = [now.description, now.examples];
      const theirs = `Someone changed this meanwhile, to “${seen.flat().join("; ")}”.`;
      throw new Error(`Not saved. ${theirs} Save again to put your change over it.`);
    });
}

function editor(act) {
  const { dimension, name, description, examples, count } = act;
  const editAct = (call, body) => edit(`acts/${call}`, { dimension, name, ...body });
  const made = $("act-editor").content.firstElementChild.cloneNode(true);
  const part = (selector) => made.querySelector(selector);
  const value = (field) => part(`[name=${field}]`).value;
  const leaveFor = (action) => () => {
    $("tag-set-dialog").close();
    action({ act: name, dimension });
  };
  const describe = describer(act);
  const others = actsOf(dimension).filter((other) => other !== act);

  part(".name").textContent = part("[name=to]").value = name;
  part(".count").textContent = number(count);
  part(".meaning").append(...meaning(act));
  part("[name=description]").value = description;
  part("[name=examples]").value = examples.join("\n");
  part("[name=other]").append(...others.map((other) => new Option(other.name, other.name)));

  made.ontoggle = () => made.open && made.scrollIntoView({ block: "nearest" });
  part(".describe").onsubmit = () =>
    apply(() => describe(value("description"), items(value("examples"), "\n")));
  part(".rename").onsubmit = () => editAct("rename", { to: value("to") });
  part(".merge").onsubmit = () => editAct("rename", { to: value("other") });
  part(".split").onsubmit = () => editAct("split", { into: items(value("into"), ",") });
  part(".remove").onclick = () => editAct("remove");
  part(".rows").onclick = leaveFor(findAct);
  part(".like").onclick = leaveFor(findLike);
  return made;
}

function dimensionEditor({ name, speakers, several }) {
  const made = $("dimension-editor").content.firstElementChild.cloneNode(true);
  const part = (selector) => made.querySelector(selector);
  const whom = speakers?.join(", ") ?? "everyone";
  part(".name").textContent = part("[name=to]").value = name;
  part(".note").textContent = `${several ? "Any number of acts" : "One act"}. Speakers: ${whom}.`;
  part("form").onsubmit = () => edit("dimensions/rename", { name, to: part("[name=to]").value });
  part(".remove").onclick = () => edit("dimensions/remove", { name });
  return made;
}

function drawTagSet() {
  const { dimensions } = state.status;
  const editors = dimensions.flatMap((one) => [
    ...(hasDimensions() ? [dimensionEditor(one)] : []),
    ...actsOf(one.name).map(editor),
  ]);
  $("act-editors").replaceChildren(...editors);
  const { value: last } = $("new-act-dimension");
  const options = dimensions.map(({ name }) => new Option(name, name, name === last, name === last));
  $("new-act-dimension").replaceChildren(...options);
  $("new-act-dimension").hidden = !hasDimensions();
  for (const form of ["add-act", "add-dimension"]) $(form).reset();
  for (const [step, verb] of Object.entries({ undo: "Undo", redo: "Redo" })) {
    $(`${step}-act`).hidden = state[step]?.kind !== "acts";
    $(`${step}-act`).textContent = `${verb}: ${state[step]?.summary}`;
  }
}

export const reverseInTagSet = (step) => step()?.then(drawTagSet);

export const showTagSet = () =>
  enqueue(async () => {
    await refetch();
    drawTagSet();
    tell("", $("tag-set-outcome"));
    $("tag-set-dialog").showModal();
  });

$("add-act").onsubmit = () =>
  edit("acts", { name: $("new-act").value, dimension: $("new-act-dimension").value });
$("add-dimension").onsubmit = ({ target }) => {
  const { name, speakers, several } = Object.fromEntries(new FormData(target));
  edit("dimensions", { name, speakers: items(speakers, ","), several: Boolean(several) });
};
$("codebook").onchange = ({ target }) => {
  const [file] = target.files;
  target.value = "";
  if (file) apply(() => api.upload("codebook", file));
};
$("load-codebook").onclick = () => $("codebook").click();
