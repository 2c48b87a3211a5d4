// Every page works without this script. It adds copy buttons, date pickers, a
// sign of progress and the browser's time zone. live.js keeps pages current.
// Used only where the browser has them: showPicker, navigation
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// Shows what is of no use without the script.
function reveal(root) {
  all("[data-copy], [data-scripted]", root).forEach((element) => (element.hidden = false));
}

reveal(document);

// On a phone, the current tab may lie beyond the edge.
function centreCurrentTab() {
  const tab = document.querySelector("#tabs [aria-current]");
  if (tab) tab.parentNode.scrollLeft = tab.offsetLeft - (innerWidth - tab.offsetWidth) / 2;
}
centreCurrentTab();

// Not every browser opens the fold that a link leads into.
document.getElementById(location.hash.slice(1))?.closest("details")?.setAttribute("open", "");

const browserZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;
all("[data-zone]").forEach((input) => (input.value = browserZone()));
all("a[data-zoned]").forEach((link) => (link.search += "&zeitzone=" + encodeURIComponent(browserZone())));

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button || button.dataset.label) return;
  // navigator.clipboard does not exist on plain http, where most installations live.
  getSelection().selectAllChildren(document.getElementById(button.dataset.copy));
  if (!document.execCommand("copy")) return;
  const label = button.firstChild;
  button.dataset.label = label.textContent;
  label.textContent = button.dataset.done;
  setTimeout(() => {
    label.textContent = button.dataset.label;
    delete button.dataset.label;
  }, 2000);
});

// A picker is an unseen date field that writes into the text field beside it.
document.addEventListener("click", ({ target: picker }) => {
  if (!picker.dataset?.picks) return;
  const typed = document.getElementById(picker.dataset.picks).value.trim();
  const parts = typed.includes(".") ? typed.split(".").reverse() : typed.split("-");
  picker.value = parts.map((part) => part.trim().padStart(2, "0")).join("-");
  picker.showPicker?.();
});

document.addEventListener("change", ({ target: picker }) => {
  if (!picker.dataset.picks) return;
  const yearFirst = picker.dataset.format.startsWith("2006");
  const dayFirst = picker.value.split("-").reverse().map(Number).join(".");
  document.getElementById(picker.dataset.picks).value = yearFirst || !picker.value ? picker.value : dayFirst;
});

function rest(form) {
  form.removeAttribute("aria-busy");
  all(".busy-note", form).forEach((note) => note.remove());
}

const restAll = () => all("form[aria-busy]:not([data-in-place])").forEach(rest);

document.addEventListener("submit", (event) => {
  const form = event.target;
  if ("inPlace" in form.dataset) return;
  if (form.hasAttribute("aria-busy")) return event.preventDefault();
  form.setAttribute("aria-busy", "true");
  if (form.dataset.busy) {
    const note = Object.assign(document.createElement("p"), { className: "busy-note", role: "status" });
    note.append(document.createElement("progress"), form.dataset.busy);
    form.append(note);
  }
  // Nothing tells when a download has begun, nor in an older browser that sending was cancelled.
  if ("download" in form.dataset) setTimeout(rest, 5000, form);
  else if (!window.navigation) setTimeout(() => form.removeAttribute("aria-busy"), 5000);
});
addEventListener("pageshow", restAll);
window.navigation?.addEventListener("navigateerror", restAll);

// A refused form is the reply to a POST, to which a browser can neither go back nor return by reloading.
// So it takes the address of the page that sent it.
if (document.querySelector("[data-refused]") && document.referrer.startsWith(location.origin + "/")) {
  history.replaceState(null, "", document.referrer);
}
