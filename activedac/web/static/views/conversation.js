// The utterance in its conversation, with people's answers and the model's reasons.

import { question } from "../draft.js";
import { $, element, number, sentence, tag, tags, userText } from "../dom.js";
import { shown, state } from "../state.js";

const SPEAKER_COLOURS = 6;
const REASONS = {
  disputed: "People disagree.",
  doubtful: "The model doubts this label.",
  decided: "Someone has decided this since your review began.",
};

// Whether an act given now is a decision. Otherwise it is this person's own answer.
export function wouldDecide() {
  const { opened, list, annotator } = state;
  if (!opened) return false;
  const own = opened.answers.filter((answer) => answer.annotator === annotator);
  const overrules = (name) => !own.some(({ dimension }) => dimension === name);
  return list.kind === "review" || opened.decided || Object.keys(opened.labels).some(overrules);
}

export function drawConversation() {
  const item = shown();
  $("empty").hidden = Boolean(item);
  $("conversation").hidden = !item;
  $("conversation").dataset.row = item?.row ?? "";
  $("conversation").replaceChildren(...(item ? turns(item) : []));
  $("conversation").classList.toggle("unnamed", !item?.conversation.some((turn) => turn.speaker));
  $("place").replaceChildren(...(item ? place(item) : []));
  placeTarget();
}

// People's answers and the model's reasons, in the dimension on screen.
export function drawOpinions() {
  const asked = question();
  $("verdicts").replaceChildren(...(state.opened && asked ? verdicts(shown(), asked) : []));
  $("reasons").replaceChildren(...(state.showsWhy && asked ? reasons(asked) : []));
  $("why").hidden = !state.showsWhy && !asked?.because.length;
  $("why").setAttribute("aria-pressed", state.showsWhy);
}

// What a corrected utterance was in the data. Empty if it has not been corrected.
export function original({ text, original_text, original_speaker }) {
  if (original_text === null && original_speaker === null) return [];
  const said = sentence`“${original_text ?? text}”`;
  const by = original_speaker === null ? [] : sentence` by ${original_speaker || "no speaker"}`;
  return ["Originally ", ...said, ...by];
}

function turns(item) {
  const { conversation, row } = item;
  const speakers = [...new Set(conversation.map((turn) => turn.speaker))].sort();
  const target = conversation.findIndex((turn) => turn.row === row);
  return conversation.map((turn, place) => {
    const continues = place !== target && conversation[place - 1]?.speaker === turn.speaker;
    const voice = `voice-${speakers.indexOf(turn.speaker) % SPEAKER_COLOURS}`;
    const speaker = userText(continues ? "" : turn.speaker, `speaker ${voice}`);
    speaker.title = turn.speaker;
    const text = userText(turn.text || "(no text)", turn.text ? "text" : "text note");
    text.append(...tags(turn.labels));
    const line = element("li", place > target ? "later" : "", speaker, text);
    if (place === target) {
      line.className = "target";
      line.setAttribute("aria-current", "true");
      if (original(item).length) text.append(element("span", "original note", ...original(item)));
    }
    return line;
  });
}

function place(item) {
  if (!state.opened) return sentence`Dialogue ${item.dialogue}`;
  const { title, place, total, hits } = state.list;
  return [`${title}: ${number(place + 1)} of ${number(Math.max(total, hits.length))}`];
}

function verdicts(item, { dimension, act: stands }) {
  const answers = item.answers.filter((answer) => answer.dimension === dimension);
  const given = answers.map(({ annotator, act, is_decision }) => {
    const who = userText(annotator || "The data");
    return element("span", "verdict", who, is_decision ? " decided " : " ", tag(act));
  });
  if (!given.length && stands !== null) {
    given.push(element("span", "verdict", "The data ", tag(stands)));
  }
  const notes = [REASONS[item.reason], wouldDecide() && "Your choice will stand."];
  const note = element("span", "note", notes.filter(Boolean).join(" "));
  return given.length ? [...given, note] : [];
}

function reasons({ ranked, suggested, because }) {
  if (!ranked) return ["The model has no suggestion for this item."];
  if (!because.length) return sentence`The model suggests “${suggested}”, but names no cue.`;
  return sentence`The model suggests “${suggested}”: ${because.join("; ")}.`;
}

// The utterance always stands at the same height, so that the eye need not hunt for it.
export function placeTarget() {
  const list = $("conversation");
  const target = list.querySelector(".target");
  if (!target) return;
  const room = list.clientHeight - target.offsetHeight - 8;
  list.scrollTop = target.offsetTop - Math.max(0, Math.min(list.clientHeight * 0.6, room));
}
