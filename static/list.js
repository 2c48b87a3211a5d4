
// Keeps a list (data-steady) current so that nothing moves under a finger. While the list is being used, its rows
// (data-row) change only in their places, and a button offers those that are new.
//
// The forms of its rows (data-in-place) are sent without leaving the page. Their row changes at once, as
// data-in-place says, and the reply confirms that or takes it back.

// A list is in use for this long after a touch, a key or a scroll.
const IN_USE_FOR = 8000;
// A tap this soon after rows have moved was aimed at another row.
const AIMED_BEFORE = 600;
const MESSAGE_LASTS = 8000;

let usedAt = -Infinity;
let movedAt = -Infinity;
let mouseInList = false;
let messageEnds;
// The button that was pressed last. Older browsers do not say which one has sent a form.
let pressed;
// The ids of the rows that the visitor has acted on, until the server's word on them is shown.
const answered = new Set();
// The ids of rows that came of the visitor's own actions, such as a repeat's next step. They are no news.
const expected = new Set();

for (const type of ["pointerdown", "keydown", "wheel", "touchmove"]) {
  addEventListener(type, () => (usedAt = performance.now()), { passive: true });
}
addEventListener("pointerover", (event) => {
  mouseInList = event.pointerType === "mouse" && event.target.closest("[data-steady] [data-row]") !== null;
});
document.documentElement.addEventListener("pointerleave", () => (mouseInList = false));

const listInUse = () => mouseInList || performance.now() - usedAt < IN_USE_FOR;
const listTop = () => document.querySelector("[data-steady]")?.parentElement.offsetTop;
const noteThatRowsMoved = () => (movedAt = performance.now());

// Shows a message that floats above the page. Its kind is "done", "refused" or "unsent".
function say(kind, text) {
  const message = byID("list-message");
  message.className = `notice ${kind === "done" ? "good" : "bad"}`;
  message.dataset.kind = kind;
  message.textContent = text;
  message.hidden = false;
  clearTimeout(messageEnds);
  if (kind === "done") messageEnds = setTimeout(() => (message.hidden = true), MESSAGE_LASTS);
}

const sayUnsent = () => say("unsent", byID("list-message").dataset.unsent);

// Brings rows up to date in their places. One that is gone stays, greyed out.
function updateRows(list, fresh) {
  for (const row of all("[data-row]", list)) {
    if (row.querySelector("[aria-busy]")) continue;
    const own = answered.delete(row.id);
    const next = fresh.getElementById(row.id);
    row.toggleAttribute("inert", !next);
    if (!next || next.isEqualNode(row)) continue;
    const height = row.offsetHeight;
    const copy = next.cloneNode(true);
    swap(row, copy);
    if (copy.offsetHeight !== height && !own) swap(copy, row);
  }
}

function updateList(list, next, atOnce) {
  const message = byID("list-message");
  if (message.dataset.kind === "unsent") message.hidden = true; // the list now shows whether it worked
  const waits = !atOnce && (listInUse() || isHeld(list));
  const added = all("[data-row]", next).filter((row) => !byID(row.id) && !row.closest(".later"));
  const acting = answered.size > 0 || list.querySelector("[aria-busy]");
  if (acting && byID("list-waiting").hidden) added.forEach((row) => expected.add(row.id));
  updateRows(list, next.ownerDocument);
  byID("list-waiting").hidden = !waits || added.every((row) => expected.has(row.id));
  if (waits || next.isEqualNode(list)) return;
  swap(list, next);
  expected.clear();
  if (!atOnce) noteThatRowsMoved();
}

// Sends a row's form, and returns whether it was taken. If not, it says why.
async function send(form) {
  try {
    const body = new URLSearchParams(new FormData(form));
    if (pressed?.form === form && pressed.name) body.set(pressed.name, pressed.value);
    // The row already looks done, so the request must go on if the page is closed now.
    const options = { method: "POST", body, redirect: "manual", keepalive: true };
    const response = await ask(form.action, PATIENCE.send, options);
    if (response.type === "opaqueredirect") return true;
    const reason = reasonOn(await parse(response));
    if (reason) say("refused", reason);
    else sayUnsent();
  } catch {
    sayUnsent();
  }
  return false;
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  const row = form.closest("[data-row]");
  if (!row || !("inPlace" in form.dataset)) return;
  event.preventDefault();
  if (row.querySelector("[aria-busy]") || answered.has(row.id)) return;
  const before = row.dataset.state;
  row.dataset.state = form.dataset.inPlace;
  row.querySelector("details")?.removeAttribute("open");
  form.setAttribute("aria-busy", "true");
  byID("list-message").hidden = true;

  const taken = await send(form);
  form.removeAttribute("aria-busy");
  if (taken) answered.add(row.id);
  else row.dataset.state = before;
  usedAt = performance.now();
  // Without an answer, the next routine refresh finds out. One right now would hide the message before it is read.
  if (taken || byID("list-message").dataset.kind === "refused") await refresh();
});

// What a row near the screen's edge opens would lie behind the bar at the bottom.
function showOpened(fold) {
  if (fold.open) fold.lastElementChild.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", (event) => {
  const fold = event.target.closest("[data-row] summary")?.parentElement;
  if (fold) requestAnimationFrame(() => showOpened(fold));
  pressed = event.target.closest("button");
  if (event.target.closest("[data-row]") && performance.now() - movedAt < AIMED_BEFORE) event.preventDefault();
  if (event.target.id === "list-waiting") refresh(true);
  event.target.closest("#list-message")?.setAttribute("hidden", "");
});
