// Playing the utterance's stretch of its recording.

import * as api from "./api.js";
import { $, sentence, tell, warn } from "./dom.js";
import { shown, state } from "./state.js";

const CONTEXT_SECONDS = 3;
// The element's own events come only four times a second, which would play the next word too.
const CHECK_MS = 15;

const player = $("player");
let playing = null; // {row, seconds of context}, from the key press on
let timer;

const clock = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

function setPlaying(wanted) {
  playing = wanted;
  clearInterval(timer);
  player.pause();
  $("play").setAttribute("aria-pressed", wanted?.context === 0);
  $("play-around").setAttribute("aria-pressed", wanted?.context > 0);
}

const stop = () => setPlaying(null);

export const stopIfItemChanged = () => playing && playing.row !== shown()?.row && stop();

// Returns whether the browser can play it.
async function load(recording) {
  const source = `api/audio?${new URLSearchParams({ recording })}`;
  if (player.getAttribute("src") === source && player.readyState && !player.error) return true;
  player.src = source;
  return new Promise((resolve) => {
    player.onloadedmetadata = () => resolve(true);
    player.onerror = () => resolve(false);
  });
}

async function start(wanted) {
  const { recording, start, end } = await api.get("stretch", { row: wanted.row });
  const canPlay = playing === wanted && (await load(recording));
  if (playing !== wanted) return;
  if (!canPlay) throw new Error(`This browser can't play ${recording}. Save it as MP3 or WAV.`);
  if (start >= player.duration) {
    throw new Error(`The utterance is at ${clock(start)}, after the end of ${recording}.`);
  }
  player.currentTime = Math.max(0, start - wanted.context);
  const until = (end ?? Infinity) + wanted.context;
  timer = setInterval(() => (player.currentTime >= until || player.paused) && stop(), CHECK_MS);
  tell(sentence`Playing ${recording} at ${clock(start)}`);
  await player.play();
}

// The same key again stops it.
async function toggle(context) {
  if (!state.hasAudio || !shown()) return;
  if (playing?.context === context) return stop();
  const wanted = { row: shown().row, context };
  setPlaying(wanted);
  try {
    await start(wanted);
  } catch (error) {
    if (playing !== wanted) return;
    stop();
    warn(error.message);
  }
}

export const play = () => toggle(0);

export const playAround = () => toggle(CONTEXT_SECONDS);
