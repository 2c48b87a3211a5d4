// Searches the tag pickers. What is ticked stays in view, whatever is typed.
for (const search of document.querySelectorAll("[data-tag-search]")) {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
  const picker = search.closest("fieldset");
  const tags = [...picker.querySelectorAll(".tick")].map((label) => ({ label, name: plain(label.textContent) }));
  search.setAttribute("form", ""); // it belongs to no form, so the return key sends none
  search.autocomplete = "off";
  search.hidden = false;
  search.addEventListener("input", () => {
    const words = plain(search.value).split(/\s+/);
    const matches = ({ name }) => words.every((word) => name.includes(word));
    for (const tag of tags) tag.label.hidden = !matches(tag) && !tag.label.control.checked;
    picker.querySelector("[data-no-tag]").hidden = tags.some(matches);
  });
}
