// Has this browser remind its owner, and keeps its subscription in step with the server.
// Used only where the browser has them: Notification, permission, requestPermission, getSubscription, unsubscribe
{
  const base = new URL("..", document.currentScript.src);
  const offer = document.getElementById("this-device");
  const onApple = "standalone" in navigator && navigator.maxTouchPoints > 0;

  // Names what keeps this browser from taking messages, as the offer's data-obstacle does.
  const obstacle = () => {
    if (!isSecureContext) return "http";
    if (onApple && !navigator.standalone) return "homescreen";
    if (!("serviceWorker" in navigator && "PushManager" in window && "Notification" in window)) return "browser";
    return Notification.permission === "denied" ? "denied" : "";
  };

  const explain = (name) => {
    for (const part of offer.querySelectorAll("[data-obstacle]")) part.hidden = part.dataset.obstacle !== name;
  };

  const worker = async () => {
    await navigator.serviceWorker.register(new URL("sw.js?sprache=" + document.documentElement.lang, base));
    return navigator.serviceWorker.ready;
  };

  const askServer = async () => {
    const response = await fetch(new URL("geraet/zustand", base));
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return response.json();
  };

  // Returns the fields of a subscription. With anew, the one that the browser has is of no use.
  const subscribe = async (key, anew) => {
    const { pushManager } = await worker();
    if (anew) await (await pushManager.getSubscription())?.unsubscribe();
    const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
    const { endpoint, keys } = subscription.toJSON();
    return { url: endpoint, p256dh: keys.p256dh, auth: keys.auth };
  };

  const keepInStep = async () => {
    const known = await askServer();
    if (!known.eingerichtet) {
      // What still waits at the push service must not reach a browser that was signed out.
      const registration = await navigator.serviceWorker.getRegistration(base);
      if (registration?.scope === base.href) await (await registration.pushManager.getSubscription())?.unsubscribe();
    } else if (known.schluessel) {
      const fields = await subscribe(known.schluessel, known.erneuern);
      if (!known.erneuern && fields.url === known.url) return;
      const body = new URLSearchParams({ ...fields, als: document.body.dataset.user });
      await fetch(new URL("geraet/erneuern", base), { method: "POST", body, redirect: "manual" });
    }
  };

  // If that fails, the next page tries again.
  const inStep = obstacle() === "" && Notification.permission === "granted" ? keepInStep().catch(() => {}) : null;

  const remindHere = async (form) => {
    // This comes first, since Safari asks only straight after a tap.
    if ((await Notification.requestPermission()) !== "granted") return explain("denied");
    await inStep;
    const fields = await subscribe((await askServer()).schluessel, true);
    for (const [name, value] of Object.entries(fields)) form.elements[name].value = value;
    form.submit();
  };

  if (offer) {
    explain(obstacle());
    if (obstacle() === "") {
      offer.parentElement.prepend(offer);
      worker().catch(() => explain("browser"));
    }
    offer.addEventListener("submit", (event) => {
      const form = event.target;
      const failure = document.getElementById("not-subscribed");
      event.preventDefault();
      event.stopPropagation();
      if (form.hasAttribute("aria-busy")) return;
      form.setAttribute("aria-busy", "true");
      failure.hidden = true;
      remindHere(form).catch(() => (failure.hidden = false)).finally(() => form.removeAttribute("aria-busy"));
    });
  }
}
