// Drawing everything that depends on the item shown.

import { stopIfItemChanged } from "../audio.js";
import { $, sentence, setText, tell } from "../dom.js";
import { shown, state } from "../state.js";
import { drawActs } from "./acts.js";
import { drawConversation } from "./conversation.js";
import { drawList } from "./list.js";

export function draw() {
  const item = shown();
  document.body.classList.toggle("browsing", Boolean(state.opened));
  document.body.classList.toggle("arrows-browse", state.arrowsBrowse);
  setText("annotator", state.annotator);
  drawConversation();
  drawActs();
  drawList();
  $("skip").disabled = $("search").disabled = !item;
  $("earlier").disabled = !state.list.hits.length;
  $("split").hidden = $("edit").hidden = !item;
  $("play").hidden = $("play-around").hidden = !item || !state.hasAudio;
  $("join").hidden = !item?.is_part;
  $("why").hidden = !state.showsWhy && !item?.because.length;
  $("why").setAttribute("aria-pressed", state.showsWhy);
  stopIfItemChanged();
}

export function drawUndo() {
  const { undo, redo } = state;
  tell(undo ? sentence`Undo takes back: ${undo.summary}` : "", $("next-undo"));
  $("redo").hidden = !redo;
  $("redo").title = redo?.summary ?? "";
}
