// Talking to the server.

const linked = new URLSearchParams(location.hash.slice(1)).get("token");
if (linked) {
  localStorage.setItem("token", linked);
  history.replaceState(null, "", location.pathname);
}
addEventListener("hashchange", () => location.reload());
const token = localStorage.getItem("token");

// Not stored, since a duplicated tab would inherit it.
export const tab = crypto.getRandomValues(new Uint32Array(3)).join("-");

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

async function request(path, options) {
  const headers = { "Content-Type": "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  const response = await fetch(`api/${path}`, { headers, ...options }).catch(() => {
    throw new Refusal("The server isn't answering. Start activedac label again.", 0);
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  const message = typeof detail === "string" ? detail : `The server refused (${response.status}).`;
  throw new Refusal(message, response.status);
}

const sending = (body) => ({ method: "POST", body: JSON.stringify({ tab, ...body }) });

export const get = async (path, query = {}) =>
  (await request(`${path}?${new URLSearchParams(query)}`)).json();

export const post = async (path, body) => (await request(path, sending(body))).json();

export const leave = () => request("leave", { ...sending(), keepalive: true }).catch(() => {});

export async function download(format, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await request("export", sending({ format }))).blob());
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
