// Drawing the page. Users' text only ever becomes text nodes.

export const $ = (id) => document.getElementById(id);
export const KEYS = "1234567890";
const SPEAKER_COLOURS = 6;

const number = (value) => value.toLocaleString("en");
const percent = (share) => `${Math.round(share * 100)}%`;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function setText(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

export function tell(text, kind = "") {
  $("message").textContent = $("message").title = text;
  $("message").className = kind;
}

export function drawConversation(item, isEarlier) {
  document.body.classList.toggle("correcting", isEarlier);
  $("empty").hidden = Boolean(item);
  $("conversation").hidden = !item;
  $("conversation").dataset.row = item?.row ?? "";
  if (!item) return setText("place", "");
  const speakers = [...new Set(item.conversation.map((turn) => turn.speaker))].sort();
  const turns = item.conversation.map((turn, place, all) => {
    const isTarget = turn.row === item.row;
    const continues = !isTarget && all[place - 1]?.speaker === turn.speaker;
    const text = element("span", turn.text ? "text" : "text note", turn.text || "(no text)");
    text.dir = "auto";
    const voice = `voice-${speakers.indexOf(turn.speaker) % SPEAKER_COLOURS}`;
    const speaker = element("span", `speaker ${voice}`, continues ? "" : turn.speaker);
    speaker.title = turn.speaker;
    if (turn.act) text.append(element("span", "tag", turn.act));
    const line = element("li", isTarget ? "target" : turn.row > item.row ? "later" : "", speaker, text);
    if (isTarget) line.setAttribute("aria-current", "true");
    return line;
  });
  $("conversation").replaceChildren(...turns);
  $("conversation").classList.toggle("unnamed", item.conversation.every((turn) => !turn.speaker));
  const given = item.act ? `labelled “${item.act}”` : item.status;
  const by = item.annotator ? `by ${item.annotator}` : "in the data";
  const dialogue = `Dialogue ${item.conversation[0].dialogue}`;
  setText("place", isEarlier ? `Correcting an answer: ${given} ${by}` : dialogue);
  placeTarget();
}

// The utterance always stands at the same height, so that the eye need not hunt for it.
export function placeTarget() {
  const list = $("conversation");
  const target = list.querySelector(".target");
  if (!target) return;
  const room = list.clientHeight - target.offsetHeight - 8;
  list.scrollTop = target.offsetTop - Math.max(0, Math.min(list.clientHeight * 0.6, room));
}

export function drawEmpty({ labelled, skipped, pending, unasked }, modelIsRunning) {
  let text = "The model is choosing the next items…";
  if (!modelIsRunning) text = "The model has stopped; the terminal says why. Your answers are saved.";
  if (!unasked && pending) text = "The last items are on someone else's screen.";
  if (!unasked && !pending) {
    text = `All done: ${number(labelled)} labelled and ${number(skipped)} skipped. You can export now.`;
  }
  setText("empty", text);
}

// `options` are {act, isNew}. While searching, Enter gives the one at `selected`.
export function drawOptions(options, { selected, searching, current, ranked }, choose) {
  const buttons = options.map((option, place) => {
    let key = searching ? (place === selected ? "Enter" : "") : KEYS[place];
    if (option.isNew && !key) key = "Shift Enter";
    const label = option.isNew ? `Add “${option.act}”` : option.act;
    const button = element("button", "act", element("span", "name", label));
    if (key) button[searching ? "append" : "prepend"](element("kbd", "", key));
    button.title = label;
    button.classList.toggle("keyless", !key && !searching);
    button.classList.toggle("new", Boolean(option.isNew));
    button.classList.toggle("current", option.act === current);
    button.classList.toggle("first", searching ? place === selected : ranked && !place && !current);
    button.onclick = () => choose(option);
    return button;
  });
  $("acts").replaceChildren(...buttons);
  $("acts").scrollTop = 0;
  if (searching) buttons[selected]?.scrollIntoView({ block: "nearest" });
}

export function drawNoActs() {
  $("acts").replaceChildren(element("p", "note", "No acts yet. Type the first one's name."));
}

export function drawStatus({ progress, counts, estimate, audited, advice, model_running }) {
  const skipped = progress.skipped ? `, ${number(progress.skipped)} skipped` : "";
  setText("progress", `${number(progress.labelled)} of ${number(progress.total)} labelled${skipped}`);
  drawEstimate(estimate, audited);
  setText("advice", model_running ? advice.text : "The model has stopped; the terminal says why.");
  $("advice").className = model_running ? (advice.stop ? "stop" : "note") : "error";
  const most = Math.max(1, ...counts.map(([, count]) => count));
  const lines = counts.toSorted((a, b) => b[1] - a[1]).map(([act, count]) => {
    const line = element("li", "", element("span", "name", act), element("span", "", number(count)));
    line.style.setProperty("--share", percent(count / most));
    return line;
  });
  $("counts").replaceChildren(...lines);
}

function drawEstimate(estimate, audited) {
  $("interval").hidden = $("accuracy").hidden = !estimate;
  if (!estimate) {
    const waiting = "Shown once 10 of the items that are drawn at random have an answer.";
    return setText("basis", audited ? waiting : "Not estimated, since --audit is 0.");
  }
  const { accuracy, low, high, judged, unknown } = estimate;
  const range = element("span", "", ` likely ${percent(low)} to ${percent(high)}`);
  $("accuracy").replaceChildren(element("b", "", percent(accuracy)), range);
  for (const [name, share] of Object.entries({ accuracy, low, high })) {
    $("interval").style.setProperty(`--${name}`, percent(share));
  }
  const widened = unknown ? `, widened for ${number(unknown)} with no act` : "";
  setText("basis", `95% interval from ${number(judged)} random items${widened}.`);
}

export function drawAnswers(answers, shownRow, open) {
  const lines = answers.map((answer, place) => {
    const tag = element("span", answer.act ? "tag" : "tag skipped", answer.act ?? "skipped");
    const line = element("button", "", element("span", "name", answer.text || "(no text)"), tag);
    line.classList.toggle("shown", answer.row === shownRow);
    line.onclick = () => open(place);
    return line;
  });
  $("answers").replaceChildren(...(lines.length ? lines : [element("p", "note", "None.")]));
  const shown = $("answers").querySelector(".shown");
  $("answers").scrollTop = shown ? shown.offsetTop - $("answers").clientHeight / 2 : 0;
}
