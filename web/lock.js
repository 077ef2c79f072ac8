// Imported by the page, and from a blob by each worker.

const lockedPolicy =
  "default-src 'none'; script-src blob: 'wasm-unsafe-eval'; worker-src blob:; " +
  "img-src blob: data:; style-src 'unsafe-inline'; manifest-src data:";

/** No script can lift a policy. Workers started from a blob after this inherit it. */
export function lockPage() {
  const meta = document.createElement("meta");
  meta.httpEquiv = "Content-Security-Policy";
  meta.content = lockedPolicy;
  document.head.append(meta);
}

/**
 * WebKit sends a worker no report of a violation. But where a policy forbids the address, and only
 * there, it throws in place of making an event source: a server that is gone fails later.
 * @param {string} address
 */
function isForbiddenAtOnce(address) {
  try {
    new EventSource(address).close();
    return false;
  } catch (error) {
    return error instanceof DOMException && error.name === "SecurityError";
  }
}

/**
 * Whether the browser refuses a request. A failure alone proves nothing, as the server may be
 * gone, so the browser must also say that a policy was the cause.
 * @param {string} ownAddress one that was allowed before the lock
 */
export async function confirmLock(ownAddress) {
  const reportWaitMs = 5000;
  const reported = new Promise((resolve) => {
    self.addEventListener(
      "securitypolicyviolation",
      (event) => resolve(event.disposition === "enforce"),
      { once: true },
    );
    setTimeout(resolve, reportWaitMs, false);
  });
  const refused = await fetch(ownAddress).then(
    () => false,
    () => true,
  );
  return refused && (isForbiddenAtOnce(ownAddress) || Boolean(await reported));
}
