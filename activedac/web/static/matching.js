// Finding an act by part of its name.

const wordsOf = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().split(/[\s_-]+/).filter(Boolean);

// A name such as "-" has no words, and stays as it is.
const folded = (text) => wordsOf(text).join(" ") || text;

function closeness(act, typed) {
  const [name, wanted] = [folded(act), folded(typed)];
  const initials = name.split(" ").map((word) => word[0]).join("");
  return [
    act === typed,
    name === wanted,
    name.startsWith(wanted),
    name.includes(` ${wanted}`) || initials.startsWith(wanted),
    name.includes(wanted),
    wanted.split(" ").every((word) => name.includes(word)),
  ].indexOf(true);
}

// The closest first, and equals in the order given. The last match may be to add a new act.
export function matches(acts, typed) {
  const found = acts
    .map((act) => ({ act, rank: closeness(act, typed) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank);
  const exists = acts.some((act) => folded(act) === folded(typed));
  return exists ? found : [...found, { act: typed, isNew: true }];
}
