
// Keeps each element with an id and data-live current. list.js does that for the one that is also data-steady.

const REFRESH_EVERY = 2000;
// A phone that has left the home network gets no answer at all. A tick may take as long as its source does.
const PATIENCE = { refresh: 15_000, send: 60_000 };
// The server keeps an action's message for the next page that is not asked for with this header.
const IN_THE_BACKGROUND = { "Zaehlwerk-Live": "1" };

const FOCUSABLE = "a[href], button, summary";
const byID = (id) => document.getElementById(id);
const parse = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");
// What an error page says, or the page of a form that was refused. A proxy's error page gives nothing.
const reasonOn = (page) => page.querySelector("main > [role=alert], main > .card p")?.textContent;

let latestRefresh = 0;

// A browser drops a click whose target is replaced while the mouse button is down. It does not report every release.
const LONGEST_CLICK = 3000;
let clickEndsBy = 0;
addEventListener("mousedown", () => (clickEndsBy = performance.now() + LONGEST_CLICK));
addEventListener("mouseup", () => (clickEndsBy = 0));

// Gives up after patience milliseconds, also in the middle of the answer.
function ask(address, patience, options) {
  const asking = new AbortController();
  setTimeout(() => asking.abort(), patience);
  return fetch(address, { headers: IN_THE_BACKGROUND, signal: asking.signal, ...options });
}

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
  const around = focused?.closest("[data-row]") ?? focused?.closest("[id]");
  const index = around ? all(FOCUSABLE, around).indexOf(focused) : -1;
  old.replaceWith(next);
  const again = around && byID(around.id);
  if (!again) return;
  const undo = !around.querySelector(".undo") && again.querySelector(".undo");
  const reopened = focused.matches(".undo") && (again.querySelector(".undo") ?? again.querySelector("button"));
  (undo || reopened || all(FOCUSABLE, again)[index] || again).focus({ preventScroll: true });
}

// What would push a list down waits until that is no longer in use.
function update(region, next, atOnce) {
  if (isHeld(region) || next.isEqualNode(region)) return;
  const top = listTop();
  swap(region, next);
  if (region.id === "tabs") centreCurrentTab();
  if (listTop() === top) return;
  if (listInUse() && !atOnce) swap(next, region);
  else noteThatRowsMoved();
}

function show(fresh, atOnce) {
  reveal(fresh);
  for (const fold of all("details[id][open]")) fresh.getElementById(fold.id)?.setAttribute("open", "");
  for (const region of all("[data-live]")) {
    const next = fresh.getElementById(region.id);
    if (!next) continue;
    if ("steady" in region.dataset) updateList(region, next, atOnce);
    else update(region, next, atOnce);
  }
}

// Whoever sits at this tab now may not be the one whose page it shows.
function leave() {
  document.querySelector("main").replaceChildren();
  location.replace(document.body.dataset.address);
}

// Says that the page is not current, and why, such as for maintenance.
function sayOutdated(reason) {
  const note = byID("offline");
  const text = `${note.dataset.outdated} ${reason ?? note.dataset.unreachable}`;
  if (note.textContent !== text) note.textContent = text; // a screen reader would repeat it
  note.hidden = false;
}

async function refresh(atOnce = false) {
  const mine = ++latestRefresh;
  let response, fresh;
  try {
    response = await ask(document.body.dataset.address, PATIENCE.refresh);
    fresh = await parse(response);
  } catch {
    if (mine === latestRefresh) sayOutdated();
    return;
  }
  const leaving = document.querySelector("form[aria-busy]:not([data-in-place])");
  if (mine !== latestRefresh || leaving || performance.now() < clickEndsBy) return;
  const visitor = fresh.body.dataset.user; // a proxy's error page has none
  if (visitor !== undefined && visitor !== document.body.dataset.user) return leave();
  if (!response.ok || response.redirected) return sayOutdated(reasonOn(fresh));
  byID("offline").hidden = true;
  show(fresh, atOnce);
}

async function stayCurrent() {
  if (!document.hidden) await refresh();
  setTimeout(stayCurrent, REFRESH_EVERY);
}

// The regions that every page has are no reason to ask. They follow along where a page has one of its own.
if (document.body.dataset.address && document.querySelector("main [data-live]:not(#tabs, #disk)")) {
  setTimeout(stayCurrent, REFRESH_EVERY / 2);
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
}
