// Drawing everything that depends on the item shown.

import { $, setText } from "../dom.js";
import { shown, state } from "../state.js";
import { drawActs } from "./acts.js";
import { drawConversation } from "./conversation.js";
import { drawList } from "./list.js";

export function draw() {
  const item = shown();
  document.body.classList.toggle("browsing", Boolean(state.opened));
  setText("annotator", state.annotator);
  drawConversation();
  drawActs();
  drawList();
  $("skip").disabled = $("search").disabled = !item;
  $("earlier").disabled = !state.list.hits.length;
  $("split").hidden = !item;
  $("join").hidden = !item?.is_part;
  $("why").hidden = !state.showsWhy && !item?.because.length;
  $("why").setAttribute("aria-pressed", state.showsWhy);
}
