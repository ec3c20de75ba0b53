// Writes a menu's selection into the URL without a new history entry, which Streamlit would add.

/**
 * Set the query parameter `data.param` to `data.value`, unless it has changed since the request.
 * @param {{data: {param: string, value: string, requested: Record<string, string>}}} component
 */
export default function writeQueryParam({ data }) {
  const url = new URL(location.href);
  if (url.searchParams.get(data.param) !== (data.requested[data.param] ?? null)) return;
  url.searchParams.set(data.param, data.value);
  history.replaceState(history.state, "", url);
}
