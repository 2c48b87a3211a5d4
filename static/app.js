// Every page works without this script. It adds live updates, copy buttons,
// a sign of progress, and the browser's time zone.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const showCopyButtons = () => all("[data-copy]").forEach((button) => (button.hidden = false));

showCopyButtons();
all("[data-zone]").forEach((input) => (input.value = Intl.DateTimeFormat().resolvedOptions().timeZone));

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button || button.dataset.label) return;
  // navigator.clipboard does not exist on plain http, where most installations live.
  getSelection().selectAllChildren(document.getElementById(button.dataset.copy));
  if (!document.execCommand("copy")) return;
  const label = button.firstChild;
  [button.dataset.label, label.textContent] = [label.textContent, button.dataset.done];
  setTimeout(() => {
    label.textContent = button.dataset.label;
    delete button.dataset.label;
  }, 2000);
});

function rest(form) {
  form.removeAttribute("aria-busy");
  all(".busy-note", form).forEach((note) => note.remove());
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  if (form.dataset.busy) {
    const note = Object.assign(document.createElement("p"), { className: "busy-note", role: "status" });
    note.append(document.createElement("progress"), form.dataset.busy);
    form.append(note);
  }
  // A download never leaves the page, so nothing tells when it has begun.
  if ("download" in form.dataset) setTimeout(rest, 5000, form);
});
addEventListener("pageshow", () => all("form[aria-busy]").forEach(rest));

const inUse = (region) =>
  region.contains(document.activeElement) ||
  region.querySelector("details[open], [aria-busy]") ||
  (!getSelection().isCollapsed && region.contains(getSelection().anchorNode));

async function refresh() {
  const response = await fetch(document.body.dataset.address, { headers: { "Zaehlwerk-Live": "1" } });
  if (!response.ok || response.redirected) throw new Error(`HTTP ${response.status}`);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const region of all("[data-live]")) {
    const next = fresh.getElementById(region.id);
    if (next && !inUse(region) && !next.isEqualNode(region)) region.replaceWith(next);
  }
  showCopyButtons();
}

async function stayCurrent() {
  if (!document.hidden) {
    document.getElementById("offline").hidden = await refresh().then(() => true, () => false);
  }
  setTimeout(stayCurrent, 2000);
}

if (document.body.dataset.address && document.querySelector("main [data-live]:not(nav)")) setTimeout(stayCurrent, 1000);
