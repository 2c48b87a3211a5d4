
// A download never leaves its page, so the form would keep the password. The
// server sets the form's ticket as a cookie once the file flows, and the next page says so.
document.addEventListener("submit", ({ target: form }) => {
  if (!form.dataset.afterDownload) return;
  const watch = setInterval(() => {
    if (!document.cookie.includes(form.elements.ticket.value)) return;
    clearInterval(watch);
    form.reset();
    location.assign(form.dataset.afterDownload);
  }, 250);
});

async function outlastMaintenance() {
  const over = await fetch(location.href, { headers: { "Zaehlwerk-Live": "1" } }).then(
    (response) => response.status < 500,
    () => false,
  );
  if (over) location.reload();
  else setTimeout(outlastMaintenance, 3000);
}

if (document.querySelector("[data-maintenance]")) setTimeout(outlastMaintenance, 3000);
