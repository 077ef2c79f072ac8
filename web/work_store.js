// Autosaved work in IndexedDB. Every page load writes under keys of its own, so that no tab can
// overwrite another's work.

const databaseName = "ezmap-work";
const storeNames = ["labels", "records"];
const pageLoad = crypto.getRandomValues(new Uint32Array(2)).join("-");

/** @type {Promise<unknown>} */
let last = Promise.resolve();
let askedToPersist = false;
const otherTabs = new BroadcastChannel(databaseName);

/** @param {() => void} listener called when another tab has erased some or all of the work */
export function whenErasedElsewhere(listener) {
  otherTabs.onmessage = listener;
}

/**
 * One at a time, so that nothing stored before an erasing can outlast it.
 * @template Result
 * @param {() => Promise<Result>} work
 */
function inTurn(work) {
  const result = last.then(work);
  last = result.catch(() => {});
  return result;
}

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
function outcomeOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * The database is open only meanwhile, so that any tab can delete it.
 * @template Result
 * @param {IDBTransactionMode} mode
 * @param {(labels: IDBObjectStore, records: IDBObjectStore) => IDBRequest<Result>} use
 * @returns {Promise<Result>}
 */
function transact(mode, use) {
  return inTurn(async () => {
    const opening = indexedDB.open(databaseName, 1);
    opening.onupgradeneeded = () => {
      for (const name of storeNames) opening.result.createObjectStore(name);
    };
    const database = await outcomeOf(opening);
    return new Promise((resolve, reject) => {
      // By default, a transaction is complete before it is on disk.
      const transaction = database.transaction(storeNames, mode, { durability: "strict" });
      database.close();
      const request = use(transaction.objectStore("labels"), transaction.objectStore("records"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });
  });
}

/** @returns {Promise<WorkLabel[]>} */
export const listWork = () => transact("readonly", (labels) => labels.getAll());

/** @param {string} key */
export const loadWork = (key) => transact("readonly", (_, records) => records.get(key));

/**
 * @param {WorkLabel} label whose key tells scans and readers apart
 * @param {Uint8Array} record
 */
export function storeWork(label, record) {
  // Otherwise the browser may evict it when the disk fills. Firefox asks the user, so this waits
  // until there is work to keep.
  if (!askedToPersist) navigator.storage?.persist().catch(() => {});
  askedToPersist = true;
  const key = `${pageLoad} ${label.key}`;
  return transact("readwrite", (labels, records) => {
    records.put(record, key);
    return labels.put({ ...label, key }, key);
  });
}

/** @param {string} key */
export async function discardWork(key) {
  await transact("readwrite", (labels, records) => {
    records.delete(key);
    return labels.delete(key);
  });
  otherTabs.postMessage("erased");
}

export async function eraseAllWork() {
  await inTurn(() => outcomeOf(indexedDB.deleteDatabase(databaseName)));
  otherTabs.postMessage("erased");
}
