// Keeps a display current: it asks the server, which answers once the board differs from the one shown here.
// Wall tablets are often old. docs/display.md names the oldest that are served, and a test holds this script to them.
// Used only where the browser has them: wakeLock, request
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
let asking;
let nextQuestion;

function ask() {
  asking = new XMLHttpRequest();
  asking.open("GET", `${main.dataset.address}?bekannt=${tag}`);
  asking.responseType = "json";
  asking.timeout = tag ? PATIENCE_WAITING : PATIENCE_AT_ONCE;
  asking.onloadend = ({ target: { response: update } }) => {
    if (document.hidden) return;
    // Anything without a tag is no answer at all, or a proxy's.
    const pause = update && update.tag ? show(update) : fail();
    proveAlive();
    nextQuestion = setTimeout(ask, pause);
  };
  asking.send();
}

// show and fail return how long to wait before the next question.
function show(update) {
  if (update.assets !== main.dataset.assets) location.reload();
  else if (update.tag !== tag) main.innerHTML = update.board;
  ({ tag, offline } = update);
  document.querySelector(".stalled").textContent = update.stalled;
  failures = 0;
  return update.pause;
}

function fail() {
  tag = "";
  failures++;
  if (failures <= QUIET_FAILURES) return SECOND;
  if (offline) main.querySelector(".note").textContent = offline;
  return 3 * SECOND;
}

// The style sheet shows the warning a while after it was put into the page, so putting it in anew keeps it away.
function proveAlive() {
  document.body.appendChild(document.querySelector(".stalled"));
}

// Browsers offer the lock over https only, refuse it to most frames, and end it whenever the page is hidden.
function stayAwake() {
  if (navigator.wakeLock) navigator.wakeLock.request("screen").catch(() => {});
}

// A browser has six connections to a server, so a display that nobody sees gives its own up.
function followWhileSeen() {
  clearTimeout(nextQuestion);
  if (asking) {
    asking.onloadend = null;
    asking.abort();
    tag = "";
  }
  if (document.hidden) return;
  proveAlive();
  stayAwake();
  ask();
}

document.addEventListener("visibilitychange", followWhileSeen);
// Safari grants the lock only after a touch.
document.addEventListener("click", stayAwake);
followWhileSeen();
