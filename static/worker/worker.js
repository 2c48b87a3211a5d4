// The service worker shows what is pushed, and stands in for the server while that is out of reach.
// It stores nothing. The server puts the constants AWAY_PAGE and ICON before this text.
// Used only where the browser has them: notification, showNotification

// A server in the home network gives no answer at all from outside, so a slow page raises the question.
const PATIENCE = 3000;

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

addEventListener("push", (event) => {
  const { title, body, navigate, lang, tag } = event.data.json().notification;
  event.waitUntil(registration.showNotification(title, { body, lang, tag, icon: ICON, data: { navigate } }));
});

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(clients.openWindow(event.notification.data.navigate));
});

const after = (delay) => new Promise((resolve) => setTimeout(resolve, delay));

// Any answer will do, and a page that is merely slow is waited for.
async function open(request) {
  const page = fetch(request);
  if (await Promise.race([page, after(PATIENCE)])) return page;
  const probe = fetch("api/gesundheit", { cache: "no-store", redirect: "manual" });
  if (await Promise.race([page, probe, after(PATIENCE)])) return page;
  throw new Error("no answer");
}

const away = () => new Response(AWAY_PAGE, { status: 503, headers: { "Content-Type": "text/html; charset=utf-8" } });

addEventListener("fetch", (event) => {
  const { destination, method } = event.request;
  if (destination === "document" && method === "GET") event.respondWith(open(event.request).catch(away));
});
