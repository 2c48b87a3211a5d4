
// The field that takes a new entry in one line. It shows what the server understands while one types, and
// keeps the keyboard open for the next entry.

const PREVIEW_AFTER = 120;

const lineForm = document.querySelector("form[data-preview]");
const postLine = (address, options) =>
  ask(address, PATIENCE.send, { method: "POST", body: new URLSearchParams(new FormData(lineForm)), ...options });

let previewTimer;

async function preview() {
  const typed = lineForm.elements.zeile.value;
  // Without an answer there is no preview, and adding the entry says why.
  const page = await postLine(lineForm.dataset.preview).then(parse, () => null);
  if (lineForm.elements.zeile.value !== typed) return;
  byID("understood").replaceChildren(...(page?.getElementById("understood")?.childNodes ?? []));
}

async function addLine() {
  const field = lineForm.elements.zeile;
  const sent = field.value;
  const response = await postLine(lineForm.action, { headers: {} }); // the page that follows brings its message
  const page = await parse(response);
  // Nothing was stored, and a page of its own shows the refusal or the question.
  if (!response.ok) return page.body.dataset.user ? lineForm.submit() : sayUnsent();
  if (!page.querySelector("form[data-preview]")) return location.assign(response.url);
  // What was typed meanwhile is the next entry.
  if (field.value.startsWith(sent)) field.value = field.value.slice(sent.length);
  byID("understood").replaceChildren();
  say("done", page.getElementById("flash")?.textContent ?? sent);
  await refresh(true);
}

if (lineForm) {
  lineForm.elements.zeile.addEventListener("input", () => {
    byID("list-message").hidden = true;
    clearTimeout(previewTimer);
    previewTimer = setTimeout(preview, PREVIEW_AFTER);
  });
  lineForm.addEventListener("submit", async (event) => {
    // A page that shows a refusal has to give way to a fresh one, and "More" leads to the whole form.
    if (!("inPlace" in lineForm.dataset) || pressed?.hasAttribute("formaction")) return;
    event.preventDefault();
    if (lineForm.hasAttribute("aria-busy") || !lineForm.elements.zeile.value.trim()) return;
    lineForm.setAttribute("aria-busy", "true");
    await addLine().catch(sayUnsent);
    lineForm.removeAttribute("aria-busy");
  });
}
