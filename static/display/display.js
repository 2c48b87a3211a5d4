// Keeps a display current: it asks the server, which answers once the board differs from the one shown here.
// Wall tablets are often old, so this keeps to the JavaScript of 2017.
"use strict";

const SECOND = 1000;
// The server answers within 25 s. A connection that is silent for longer has died unnoticed.
const PATIENCE_WAITING = 35 * SECOND;
const PATIENCE_AT_ONCE = 10 * SECOND;
// A quick restart of the server passes without a word.
const QUIET_FAILURES = 2;

const main = document.querySelector("main");
// tag names the board that is shown. Without one, the server answers at once.
let { tag, offline } = main.dataset;
let failures = 0;
let asking = new AbortController();

const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
const visibilityChange = () =>
  new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));

async function ask() {
  asking = new AbortController();
  const timer = setTimeout(() => asking.abort(), tag ? PATIENCE_WAITING : PATIENCE_AT_ONCE);
  try {
    const response = await fetch(`${main.dataset.address}?bekannt=${tag}`, { signal: asking.signal });
    const update = await response.json();
    if (!update.tag) throw new Error("not Zählwerk's answer");
    return update;
  } finally {
    clearTimeout(timer);
  }
}

function show(update) {
  if (update.assets !== main.dataset.assets) location.reload();
  else if (update.tag !== tag) main.innerHTML = update.board;
  ({ tag, offline } = update);
  failures = 0;
}

function fail() {
  tag = "";
  if (document.hidden) return;
  failures++;
  if (failures > QUIET_FAILURES && offline) main.querySelector(".note").textContent = offline;
}

async function follow() {
  for (;;) {
    if (document.hidden) await visibilityChange();
    try {
      const update = await ask();
      show(update);
      await sleep(update.pause);
    } catch (error) {
      fail();
      if (!document.hidden) await sleep(failures > QUIET_FAILURES ? 3 * SECOND : SECOND);
    }
  }
}

// Browsers offer the lock over https only, refuse it to most frames, and end it whenever the page is hidden.
function stayAwake() {
  if (navigator.wakeLock && !document.hidden) navigator.wakeLock.request("screen").catch(() => {});
}

document.addEventListener("visibilitychange", () => {
  // A browser has six connections to a server, so a display that nobody sees gives its own up.
  if (document.hidden) asking.abort();
  stayAwake();
});
// Safari grants the lock only after a touch.
document.addEventListener("click", stayAwake);
stayAwake();
follow();
