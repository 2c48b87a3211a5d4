// A file that is chosen for an import goes to its preview without another tap.
document.addEventListener("change", ({ target: field }) => {
  if ("sends" in field.dataset && field.files.length > 0) field.form.querySelector("button").click();
});
