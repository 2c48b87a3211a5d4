// Finds things in a page by the words that a user sees.
const tidy = (text) => text.replace(/\s+/g, " ").trim();
const visible = (selector, words) => {
  const all = [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
  const said = (element) => tidy(element.ariaLabel ?? element.innerText);
  const found = all.find((element) => said(element) === words) ?? all.find((element) => said(element).startsWith(words));
  if (!found) throw new Error(`no "${words}" among ${JSON.stringify(all.map(said))} on: ${tidy(document.body.innerText)}`);
  return found;
};
const field = (label) => visible("label", label).control;
const fill = (label, value) => {
  const control = field(label);
  control.focus();
  if (control.type === "checkbox" || control.type === "radio") control.checked = value !== "";
  else if (control.options) control.value = [...control.options].find((option) => option.text.startsWith(value)).value;
  else control.value = value;
  return true;
};
const spotOf = (element) => {
  // A row's summary lies beneath its title, which is a link. Its icon is always free.
  const box = (element.querySelector("[data-row] summary > .icon") ?? element).getClientRects()[0];
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
};
const aim = (words) => {
  const element = visible("button, a, summary", words);
  element.scrollIntoView({ block: "center" });
  const samePage = element.hash && element.href.split("#")[0] === location.href.split("#")[0];
  const leaves = element.matches("a, button:not([type=button])") && !samePage;
  return { ...spotOf(element), leaves };
};
// Holds a live page still until the next click. A person whose target moved away would aim again, but a test cannot.
const holdStill = () => {
  if (typeof latestRefresh === "undefined" || window.heldStill) return true;
  const update = show;
  show = () => {};
  window.heldStill = true;
  const release = () => {
    show = update;
    window.heldStill = false;
  };
  addEventListener("click", release, { capture: true, once: true });
  return true;
};
// A sentence that the catalog lacks shows as its key, alone in its element.
const strayKey = () =>
  [...document.querySelectorAll("h1, h2, label, button, summary, option, .badge, .lead, .hint, .notice, .steps li, .choice *")]
    .map((element) => element.textContent.trim())
    .find((text) => /^[a-z]+(\.[\w-]+)+$/.test(text)) ?? "";
