// Stands in for the browser's link to its maker's push service, which no test may reach.
// SERVICE and KEYS come before this text. Each new subscription has the next number.
if (window.PushManager) {
  const current = () => localStorage.endpoint && {
    toJSON: () => ({ endpoint: localStorage.endpoint, keys: KEYS }),
    unsubscribe: async () => delete localStorage.endpoint,
  };
  PushManager.prototype.getSubscription = async () => current() ?? null;
  PushManager.prototype.subscribe = async ({ userVisibleOnly, applicationServerKey }) => {
    if (!userVisibleOnly) throw new Error("every push must be shown");
    localStorage.sender = applicationServerKey;
    localStorage.endpoint ??= `${SERVICE}/${(localStorage.count = Number(localStorage.count ?? 0) + 1)}`;
    return current();
  };
}
