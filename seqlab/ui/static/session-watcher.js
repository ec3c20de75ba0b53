// Reloads the page when its sign-in ends: in another tab, by expiry, or by the owner's action.
// Also reruns a student's page when the teacher changes the class.

/** Stops the current watcher. Streamlit calls the component again in each run. */
let stopWatching = () => {};

/**
 * Compare `data.identity` and `data.classVersion` with the response of `data.url`, until unmounted.
 * @param {Component<{
 *   url: string, intervalSeconds: number, identity: string,
 *   classVersion: string | null, classVersionHeader: string
 * }>} component
 */
export default function watchSession({ data, setTriggerValue }) {
  async function checkSession() {
    // A page must survive a lost connection, so only a response counts.
    const response = await fetch(data.url).catch(() => null);
    if (!response?.ok) return;
    const identity = await response.text().catch(() => data.identity);
    const classVersion = response.headers.get(data.classVersionHeader);
    if (identity !== data.identity) location.reload();
    else if (data.classVersion && classVersion !== data.classVersion) {
      setTriggerValue("version", classVersion);
    }
  }

  stopWatching();
  // A browser slows down the timers of a hidden tab.
  document.addEventListener("visibilitychange", checkSession);
  const timer = setInterval(checkSession, 1000 * data.intervalSeconds);
  stopWatching = () => {
    document.removeEventListener("visibilitychange", checkSession);
    clearInterval(timer);
  };
  return stopWatching;
}
