// The lists that a person can go through: own answers, search hits, similar rows and review.

import * as api from "./api.js";
import { state } from "./state.js";

class List {
  hits = [];
  total = 0;
  place = -1; // of the hit that is open
  #offset = 0;
  #fetchPage;

  constructor(kind, title, fetchPage) {
    Object.assign(this, { kind, title });
    this.#fetchPage = fetchPage;
  }

  get hasMore() {
    return this.#offset < this.total;
  }

  async loadMore() {
    const before = this.hits.length;
    do {
      const { hits, total } = await this.#fetchPage(this.#offset);
      const listed = new Set(this.hits.map(({ row }) => row));
      this.hits.push(...hits.filter(({ row }) => !listed.has(row)));
      this.#offset = hits.length ? this.#offset + hits.length : total;
      this.total = total;
    } while (this.hasMore && this.hits.length === before);
    return this;
  }

  // Fetched afresh, since someone may have answered it after the list was made.
  async itemAt(place) {
    const hit = this.hits[place];
    const item = await api.get("item", { row: hit.row });
    if (this.kind !== "review") return item;
    const questions = item.questions.map((now) => {
      // A review has its own suggestions.
      const then = hit.questions.find(({ dimension }) => dimension === now.dimension) ?? now;
      const { ranked, suggested, because } = then;
      const acts = new Set([...then.acts.filter((act) => now.acts.includes(act)), ...now.acts]);
      return { ...now, acts: [...acts], ranked, suggested, because };
    });
    const isOvertaken = item.decided && item.annotator !== state.annotator;
    const reason = isOvertaken && item.answer !== hit.answer ? "decided" : hit.reason;
    return { ...item, questions, reason };
  }

  // A hit keeps its place when it is answered, even if it no longer matches the search.
  record(answer) {
    const hit = this.hits.find(({ row }) => row === answer.row);
    if (!hit) {
      this.hits.unshift(answer);
      this.total += 1;
      this.#offset += 1;
      return;
    }
    Object.assign(hit, answer);
    // The server's list may now be one shorter, so the next page starts one earlier.
    if (this.hasMore) this.#offset = Math.max(0, this.#offset - 1);
  }
}

const searching = (filters) => (offset) => api.get("search", { ...filters, offset });

export const ownAnswers = () =>
  new List("own", "Your answers", searching({ by: state.annotator })).loadMore();

export function search(filters) {
  const terms = Object.values(filters).filter(Boolean).join(", ");
  return new List("search", `Search for “${terms}”`, searching(filters)).loadMore();
}

export const like = ({ act, dimension }) =>
  new List("like", `Rows like “${act}”`, () => api.get("like", { act, dimension })).loadMore();

export const review = () =>
  new List("review", "Review", async () => {
    const hits = await api.get("review");
    return { hits, total: hits.length };
  }).loadMore();
