// Drawing everything that depends on the item shown.

import { stopIfItemChanged } from "../audio.js";
import { isStarted, question } from "../draft.js";
import { $, sentence, setText, tell } from "../dom.js";
import { shown, state } from "../state.js";
import { drawActs } from "./acts.js";
import { drawConversation, drawOpinions } from "./conversation.js";
import { drawList } from "./list.js";
import { drawQuestions } from "./questions.js";

export function draw() {
  const item = shown();
  document.body.classList.toggle("browsing", Boolean(state.opened));
  document.body.classList.toggle("arrows-browse", state.arrowsBrowse);
  setText("annotator", state.annotator);
  drawDraft();
  drawConversation();
  drawList();
  $("skip").disabled = $("search").disabled = !question();
  $("earlier").disabled = !state.list.hits.length;
  $("split").hidden = $("edit").hidden = !item;
  $("play").hidden = $("play-around").hidden = !item || !state.hasAudio;
  $("join").hidden = !item?.is_part;
  stopIfItemChanged();
}

// All that changes while an answer is put together.
export function drawDraft() {
  drawQuestions();
  drawActs();
  drawOpinions();
  drawUndo();
}

export function drawUndo() {
  const { undo, redo } = state;
  const summary = isStarted() ? "Your last choice for this item, not saved yet." : undo?.summary;
  tell(summary ? sentence`Undo takes back: ${summary}` : "", $("next-undo"));
  $("redo").hidden = !redo;
  $("redo").title = redo?.summary ?? "";
}
