// Finding an act by part of its name.

const folded = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[\s_-]+/g, " ");

function closeness(act, typed) {
  const [name, wanted] = [folded(act), folded(typed)];
  const initials = name.split(" ").map((word) => word[0]).join("");
  return [
    act === typed,
    name === wanted,
    name.startsWith(wanted),
    name.includes(` ${wanted}`) || initials.startsWith(wanted),
    name.includes(wanted),
  ].indexOf(true);
}

// The closest first, and equals in the order given. The last match may be to add a new act.
export function matches(acts, typed) {
  const found = acts
    .map((act) => ({ act, rank: closeness(act, typed) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank);
  const exists = acts.some((act) => act.toLowerCase() === typed.toLowerCase());
  return exists ? found : [...found, { act: typed, isNew: true }];
}
