// Progress, the accuracy estimate and the count of each act.

import { $, element, number, percent, setText, userText } from "../dom.js";
import { actsOf, hasDimensions, state } from "../state.js";

export function drawStatus() {
  const { progress, dimensions, advice, disputed, model_running, model_problem } = state.status;
  const { labelled, skipped, total } = progress;
  const andSkipped = skipped ? `, ${number(skipped)} skipped` : "";
  setText("progress", `${number(labelled)} of ${number(total)} labelled${andSkipped}`);
  setText("review", disputed ? `Review (${number(disputed)} disputed)` : "Review");
  setText("advice", advice.text);
  $("advice").className = advice.stop ? "stop" : "note";
  const modelState = model_running ? "The model was restarted." : "The model is restarting.";
  setText("model", model_problem ? `${modelState} ${model_problem}` : "");
  $("model").className = model_running ? "note" : "error";
  setText("empty", whyNoItem(state.status));
  drawEstimate(state.status);
  $("counts").replaceChildren(...dimensions.flatMap(counts));
}

function whyNoItem({ progress, disputed, second_opinions, model_running }) {
  const { labelled, skipped, pending, unasked } = progress;
  if (unasked && model_running) return "The model is choosing the next items…";
  if (unasked) return "The model has stopped, and is restarting. Your answers are saved.";
  if (pending) return "The last items are with someone else.";
  const open = [
    disputed && `Disputes to settle in Review: ${number(disputed)}.`,
    second_opinions && `Waiting for someone else's second opinion: ${number(second_opinions)}.`,
  ].filter(Boolean);
  if (open.length) return `There is no new item for you. ${open.join(" ")}`;
  return `All done: ${number(labelled)} labelled and ${number(skipped)} skipped. You can export now.`;
}

function drawEstimate({ estimate, audited }) {
  $("interval").hidden = $("accuracy").hidden = !estimate;
  if (!estimate) {
    const waiting = "Shown once 10 of the items that are drawn at random have an answer.";
    return setText("basis", audited ? waiting : "Not estimated, since no items are drawn at random.");
  }
  const { accuracy, low, high, judged, unknown, dimension } = estimate;
  const range = element("span", "", ` likely ${percent(low)} to ${percent(high)}`);
  $("accuracy").replaceChildren(element("b", "", percent(accuracy)), range);
  for (const [name, share] of Object.entries({ accuracy, low, high })) {
    $("interval").style.setProperty(`--${name}`, percent(share));
  }
  const widened = unknown ? `, widened for ${number(unknown)} with no act` : "";
  const weakest = hasDimensions() && dimension ? `For “${dimension}”, the weakest dimension. ` : "";
  setText("basis", `${weakest}95% interval from ${number(judged)} random items${widened}.`);
}

function counts({ name: dimension }) {
  const acts = actsOf(dimension);
  const most = Math.max(1, ...acts.map(({ count }) => count));
  const lines = acts.toSorted((a, b) => b.count - a.count).map(({ name, count }) => {
    const line = element("button", "", userText(name, "name"), element("span", "", number(count)));
    Object.assign(line.dataset, { act: name, dimension });
    line.style.setProperty("--share", percent(count / most));
    return line;
  });
  return hasDimensions() ? [element("h3", "", userText(dimension)), ...lines] : lines;
}
