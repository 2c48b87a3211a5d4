
// Keeps each element with an id and data-live current.
//
// In a region that is also data-steady, nothing moves under a finger. While it is
// being used, its rows (data-row) change only in their places, and a button says
// that more has changed. Its forms (data-in-place) are sent without leaving the page.

const REFRESH_EVERY = 2000;
// A list is in use for this long after a touch, a key or a scroll.
const IN_USE_FOR = 8000;
// A tap this soon after rows have moved was aimed at another row.
const AIMED_BEFORE = 600;
// A phone that has left the home network gets no answer at all. A tick may take as long as its source does.
const PATIENCE = { refresh: 15_000, send: 60_000 };

const FOCUSABLE = "a[href], button, summary";
const byID = (id) => document.getElementById(id);
const parse = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

// Gives up after patience milliseconds, also in the middle of the answer.
function ask(address, patience, options) {
  const asking = new AbortController();
  setTimeout(() => asking.abort(), patience);
  return fetch(address, { headers: { "Zaehlwerk-Live": "1" }, signal: asking.signal, ...options });
}

let usedAt = -Infinity;
let movedAt = -Infinity;
let mouseInList = false;
let latestRefresh = 0;

for (const type of ["pointerdown", "keydown", "wheel", "touchmove"]) {
  addEventListener(type, () => (usedAt = performance.now()), { passive: true });
}
addEventListener("pointerover", (event) => {
  mouseInList = event.pointerType === "mouse" && event.target.closest("[data-steady] [data-row]") !== null;
});
document.documentElement.addEventListener("pointerleave", () => (mouseInList = false));

const listInUse = () => mouseInList || performance.now() - usedAt < IN_USE_FOR;
const listTop = () => document.querySelector("[data-steady]")?.offsetTop;

// Replacing a region would lose what is being typed, read or selected in it.
function isHeld(region) {
  const selection = getSelection();
  return (
    (region.contains(document.activeElement) && document.activeElement.matches("input, select, textarea")) ||
    region.querySelector("details[open]:not([id]), [aria-busy]") !== null ||
    (!selection.isCollapsed && region.contains(selection.anchorNode))
  );
}

// Swaps an element, and puts the focus where it was: on the same control of the nearest element with an id.
function swap(old, next) {
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  const around = focused?.closest("[id]");
  const index = around ? all(FOCUSABLE, around).indexOf(focused) : -1;
  old.replaceWith(next);
  const again = around && byID(around.id);
  if (!again) return;
  const undone = again.matches(".dealt-with") && again.querySelector(".undo");
  const reopened = around.matches(".dealt-with") && again.querySelector("button");
  (undone || reopened || all(FOCUSABLE, again)[index] || again).focus({ preventScroll: true });
}

// Brings rows up to date in their places. One that is gone stays, greyed out.
function updateRows(region, fresh) {
  for (const row of all("[data-row]", region)) {
    if (row.querySelector("[aria-busy]")) continue;
    const next = fresh.getElementById(row.id);
    row.toggleAttribute("inert", !next);
    if (!next || next.isEqualNode(row)) continue;
    const height = row.offsetHeight;
    const copy = next.cloneNode(true);
    swap(row, copy);
    if (copy.offsetHeight !== height) swap(copy, row);
  }
}

function updateSteady(region, next, atOnce) {
  const inUse = listInUse() || isHeld(region);
  updateRows(region, next.ownerDocument);
  const waiting = !next.isEqualNode(region);
  byID("list-waiting").hidden = !waiting || atOnce || !inUse;
  if (waiting && (atOnce || !inUse)) {
    swap(region, next);
    if (!atOnce) movedAt = performance.now();
  }
}

// What would push a list down waits until that is no longer in use.
function updateOther(region, next, atOnce) {
  if (isHeld(region) || next.isEqualNode(region)) return;
  const top = listTop();
  swap(region, next);
  if (listTop() === top) return;
  if (listInUse() && !atOnce) swap(next, region);
  else movedAt = performance.now();
}

function show(fresh, atOnce) {
  reveal(fresh);
  for (const fold of all("details[id][open]")) fresh.getElementById(fold.id)?.setAttribute("open", "");
  for (const region of all("[data-live]")) {
    const next = fresh.getElementById(region.id);
    if (!next) continue;
    if ("steady" in region.dataset) updateSteady(region, next, atOnce);
    else updateOther(region, next, atOnce);
  }
}

// Whoever sits at this tab now may not be the one whose page it shows.
function leave() {
  document.querySelector("main").replaceChildren();
  location.replace(document.body.dataset.address);
}

async function refresh(atOnce = false) {
  const mine = ++latestRefresh;
  const response = await ask(document.body.dataset.address, PATIENCE.refresh);
  const fresh = await parse(response);
  const sending = document.querySelector("form[aria-busy]:not([data-in-place])");
  if (mine !== latestRefresh || sending) return;
  const visitor = fresh.body.dataset.user; // a proxy's error page has none
  if (visitor !== undefined && visitor !== document.body.dataset.user) return leave();
  if (!response.ok || response.redirected) throw new Error(`HTTP ${response.status}`);
  show(fresh, atOnce);
}

async function refreshOrSaySo(atOnce) {
  byID("offline").hidden = await refresh(atOnce).then(() => true, () => false);
}

async function stayCurrent() {
  if (!document.hidden) await refreshOrSaySo();
  setTimeout(stayCurrent, REFRESH_EVERY);
}

// Returns why a form was not taken, or nothing if it was.
async function send(form) {
  try {
    const body = new URLSearchParams(new FormData(form));
    const response = await ask(form.action, PATIENCE.send, { method: "POST", body, redirect: "manual" });
    if (response.type === "opaqueredirect") return "";
    const page = await parse(response);
    return page.querySelector("main > [role=alert], main > .card p").textContent;
  } catch {
    return byID("list-problem").dataset.unsent;
  }
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!("inPlace" in form.dataset)) return;
  event.preventDefault();
  if (form.hasAttribute("aria-busy")) return;
  form.setAttribute("aria-busy", "true");
  const problem = byID("list-problem");
  problem.hidden = true;
  problem.textContent = await send(form);
  problem.hidden = problem.textContent === "";
  form.removeAttribute("aria-busy");
  usedAt = performance.now();
  await refreshOrSaySo();
});

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-row]") && performance.now() - movedAt < AIMED_BEFORE) event.preventDefault();
  if (event.target.id === "list-waiting") refreshOrSaySo(true);
  if (event.target.id === "list-problem") event.target.hidden = true;
});

// The regions that every page has are no reason to ask. They follow along where a page has one of its own.
if (document.body.dataset.address && document.querySelector("main [data-live]:not(#tabs, #disk)")) {
  setTimeout(stayCurrent, REFRESH_EVERY / 2);
  document.addEventListener("visibilitychange", () => document.hidden || refreshOrSaySo());
}
