// Files that the user drops or picks. Only their handles are kept; workers read ranges of them.

import { byId } from "./dom.js";

/** @typedef {{file: File, path: string}} Chosen */

/** @type {File[]} */
const files = [];
/** @type {string[]} */
const paths = [];

/** @param {Chosen} chosen */
function keep({ file, path }) {
  paths.push(path);
  return { id: files.push(file) - 1, path };
}

/** @param {number} id */
export const fileById = (id) => files[id];

/**
 * @param {number} id
 * @param {number} mostBytes
 */
export async function readWhole(id, mostBytes) {
  return files[id].size > mostBytes ? null : files[id].arrayBuffer().catch(() => null);
}

/**
 * A file that has been written over can no longer be read through its old handle.
 * @param {File} written
 * @returns {Promise<ChosenFile[]>} it, under the path of each open file that it has replaced
 */
export async function replacementsBy(written) {
  const namesakes = [...files.keys()].filter((id) => files[id].name === written.name);
  const replaced = new Set();
  for (const id of namesakes) {
    await files[id]
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => replaced.add(paths[id]));
  }
  return [...replaced].map((path) => keep({ file: written, path }));
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Chosen[]>}
 */
async function filesUnder(entry) {
  if (entry.isFile) {
    const path = entry.fullPath.slice(1);
    // An unreadable file goes on as an empty one, so that it is named among the failures.
    const file = await new Promise((resolve) => {
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, () => resolve(new File([], path)));
    });
    return [{ file, path }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found.flat(2);
    found.push(await Promise.all(batch.map(filesUnder)));
  }
}

/** @param {DataTransfer} transfer */
async function droppedFiles(transfer) {
  // The list empties when the event's handler returns, so nothing is awaited before it is read.
  const pending = [...transfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesUnder(entry);
    const file = item.getAsFile();
    return file ? [{ file, path: file.name }] : [];
  });
  return (await Promise.all(pending)).flat();
}

/**
 * Listens from the start; what is chosen while the page loads waits for it.
 * @param {Promise<Viewer>} loaded
 */
export function acceptFiles(loaded) {
  /** @type {Viewer | undefined} */
  let viewer;
  loaded.then((ready) => {
    viewer = ready;
  });

  /** @param {Chosen[]} chosen */
  function open(chosen) {
    if (chosen.length === 0) return;
    const list = chosen.map(keep);
    // At once where possible, so that a script never sees the previous `done` after choosing.
    if (viewer) viewer.open_files(list);
    else loaded.then((ready) => ready.open_files(list));
  }

  for (const id of ["open-files", "open-folder"]) {
    const input = /** @type {HTMLInputElement} */ (byId(id));
    const take = () => {
      const picked = [...(input.files ?? [])];
      input.value = "";
      open(picked.map((file) => ({ file, path: file.webkitRelativePath || file.name })));
    };
    input.addEventListener("change", take);
    take();
  }

  /** @param {boolean} dragging */
  const show = (dragging) => document.body.classList.toggle("dragging", dragging);
  window.addEventListener("dragover", (event) => {
    event.preventDefault();
    show(true);
  });
  window.addEventListener("dragleave", () => show(false));
  window.addEventListener("drop", (event) => {
    event.preventDefault();
    show(false);
    if (!event.dataTransfer) return;
    droppedFiles(event.dataTransfer).then(open, async (error) => {
      (await loaded).report_error(`The dropped folder could not be read: ${error.message}`);
    });
  });
}

/**
 * Opens a picker of its own, for a file that is no scan.
 * @param {string} accept as the input element's attribute
 * @returns {Promise<ChosenFile[]>}
 */
export function pickOtherFiles(accept) {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    accept,
    multiple: true,
  });
  input.click();
  return new Promise((resolve) => {
    input.onchange = () => {
      const picked = [...(input.files ?? [])];
      resolve(picked.map((file) => keep({ file, path: file.name })));
    };
  });
}
