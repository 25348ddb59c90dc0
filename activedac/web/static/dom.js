// Building the page. Users' text only ever becomes text nodes.

export const $ = (id) => document.getElementById(id);
export const number = (value) => value.toLocaleString("en");
export const percent = (share) => `${Math.round(share * 100)}%`;

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// `bdi` gives a text its own direction, so right-to-left punctuation stays on its side.
export const userText = (text, className = "") => element("bdi", className, text);

// A template tag: sentence`Saved ${act}` gives nodes, with each value as users' text.
export const sentence = (parts, ...values) =>
  parts.flatMap((part, place) => (place ? [userText(values[place - 1]), part] : [part]));

export const tag = (act) => userText(act ?? "skipped", act === null ? "tag skipped" : "tag");

// A tag for the answer in each dimension.
export const tags = (labels) =>
  Object.entries(labels).map(([title, answer]) => Object.assign(tag(answer), { title }));

// An unchanged text is left alone, so that a screen reader doesn't announce it again.
export function setText(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

// While a dialog is open, it covers the page's own line.
const messageLine = () => document.querySelector("dialog[open] [role=status]") ?? $("message");

export function tell(content, line = messageLine()) {
  line.replaceChildren(...[content].flat());
  line.title = line.textContent;
  line.classList.remove("error");
}

export function warn(content, line = messageLine()) {
  tell(content, line);
  line.classList.add("error");
}

// Unlike a message, a notice stays until the person dismisses it.
export function notify(text) {
  $("notice").hidden = !text;
  $("notice-text").textContent = text;
}

export function download(blob, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
