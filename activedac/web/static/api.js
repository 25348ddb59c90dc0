// Talking to the server, and showing when that fails.

import { $, setText, tell } from "./dom.js";
import { token } from "./link.js";
import { state } from "./state.js";

export const CONFLICT = 409;
const PATIENCE_MS = 1500;
const SLOW_CALLS = /^(export|like|measures|report|review|stretch|upload)/;
const PROXY_GOT_NO_REPLY = [502, 503, 504];
const WAITING = "Waiting for the server. An answer on its way is kept, but no further one is taken.";
const OFFLINE = "The server isn't answering. Start activedac label again.";

// Undo goes by the tab's name. That is stored only during a reload, or a duplicate would inherit it.
const tab = sessionStorage.getItem("tab") ?? crypto.getRandomValues(new Uint32Array(3)).join("-");
addEventListener("pageshow", () => sessionStorage.removeItem("tab"));
addEventListener("pagehide", () => sessionStorage.setItem("tab", tab));

const outages = new Set();

function noteServerIsBack() {
  for (const line of document.querySelectorAll(".error")) {
    const outage = [...outages].find((text) => line.textContent.includes(text));
    if (outage) tell(line.textContent.replace(outage, "The server is back."), line);
  }
}

function showConnection(problem) {
  setText("connection", problem);
  $("choosing").classList.toggle("unreachable", Boolean(problem));
}

async function problemWith(response) {
  if (!response || PROXY_GOT_NO_REPLY.includes(response.status)) return OFFLINE;
  const { detail } = await response.json().catch(() => ({}));
  return detail ?? `The server refused: ${response.status} ${response.statusText}.`;
}

async function request(call, { query = {}, type = "application/json", ...options }) {
  const headers = { "Content-Type": type };
  if (token()) headers.Authorization = `Bearer ${token()}`;
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== ""));
  const timer = SLOW_CALLS.test(call) ? null : setTimeout(showConnection, PATIENCE_MS, WAITING);
  const response = await fetch(`api/${call}?${given}`, { headers, ...options }).catch(() => null);
  clearTimeout(timer);
  const problem = response?.ok ? "" : await problemWith(response);
  const isOutage = problem === OFFLINE || [401, 403].includes(response.status);
  showConnection(isOutage ? problem : "");
  if (isOutage) outages.add(problem);
  else noteServerIsBack();
  if (problem) throw Object.assign(new Error(problem), { status: response?.status });
  return response;
}

function sending(body) {
  const sender = { tab, annotator: state.annotator || null, identity: state.status?.identity };
  return { method: "POST", body: JSON.stringify({ ...sender, ...body }) };
}

export const get = async (call, query) =>
  (await request(call, { query: { annotator: state.annotator, ...query } })).json();

export const post = async (call, body) => (await request(call, sending(body))).json();

export const leave = () => request("leave", { ...sending(), keepalive: true }).catch(() => {});

export const exported = async (format) => (await request("export", sending({ format }))).blob();

export const report = async (call, query) => (await request(call, { query })).text();

export async function upload(kind, file) {
  const query = { name: file.name, annotator: state.annotator, tab };
  const type = "application/octet-stream";
  return (await request(`upload/${kind}`, { method: "POST", body: file, query, type })).json();
}
