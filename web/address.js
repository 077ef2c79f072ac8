// The settings in the page's address. The part after # is never sent to the server.

export const options = new URLSearchParams(location.hash.slice(1) || location.search);
let retry = 0;

export function address() {
  const settings = String(options);
  return location.origin + location.pathname + (settings && `#${settings}`);
}

/** Browsers refuse or ignore changes that come too fast, as when a key is held. */
function write() {
  clearTimeout(retry);
  const wanted = address();
  try {
    history.replaceState(null, "", wanted);
  } catch {
    // Tried again below.
  }
  if (location.href !== wanted) retry = window.setTimeout(write, 1000);
}

/**
 * @param {string} name
 * @param {string} value empty to take the setting out
 */
export function setOption(name, value) {
  if (value === (options.get(name) ?? "")) return;
  if (value) options.set(name, value);
  else options.delete(name);
  write();
}
