// The token and the name that a link can carry after its "#".

const linked = new URLSearchParams(location.hash.slice(1));
// One proxy may serve several projects, each under its own path.
const TOKEN_KEY = `token ${new URL(".", location).pathname}`;

if (linked.has("token")) {
  localStorage.setItem(TOKEN_KEY, linked.get("token"));
  history.replaceState(null, "", location.pathname);
}
addEventListener("hashchange", () => location.reload());

export const linkedName = linked.get("name");

// Read each time, so that opening a new link in one tab mends the others.
export const token = () => localStorage.getItem(TOKEN_KEY);
