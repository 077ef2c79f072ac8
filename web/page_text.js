// The real HTML beside the canvas. The viewer decides every word; this only places it.

import { byId, element } from "./dom.js";

/** @type {Map<string, string>} */
const shown = new Map();

/**
 * Leaves an unchanged part alone, since a screen reader announces whatever is replaced.
 * @param {string} id
 * @param {PageLine[]} lines
 * @param {"p" | "li" | "span"} tag
 */
function showLines(id, lines, tag) {
  const key = JSON.stringify(lines);
  if (shown.get(id) === key) return;
  shown.set(id, key);
  byId(id).replaceChildren(...lines.map((line) => element(tag, line.text, line.data)));
}

/** @param {BeforeUnloadEvent} event */
const askFirst = (event) => event.preventDefault();

/** @param {PageText} page */
export function showPageText(page) {
  showLines("status", [page.status], "span");
  showLines("values", page.values, "p");
  showLines("findings", page.findings, "p");
  showLines("flags", page.flags, "li");
  showLines("notices", page.notices, "li");
  showLines("grading", page.grading, "p");
  showLines("cohort", page.scans, "p");
  byId("privacy").textContent = page.privacy.text;
  Object.assign(byId("privacy").dataset, page.privacy.data);
  byId("results").dataset.state = page.state;
  window.onbeforeunload = page.unsaved ? askFirst : null;
}

/** @param {string} text */
export function showFatal(text) {
  byId("splash").hidden = false;
  byId("download").hidden = true;
  byId("splash-text").textContent = text;
  byId("status").textContent = text;
  byId("results").dataset.state = "error";
}
