// What the viewer needs of the browser to keep a reader's work, and to export it.

import { pngFromSvg, saveBlob, saveWhereChosen } from "./saving.js";
import { discardWork, eraseAllWork, listWork, loadWork, storeWork } from "./work_store.js";

/** @param {string} html a report, which can neither run a script nor load anything */
function print(html) {
  document.getElementById("printed")?.remove();
  const frame = Object.assign(document.createElement("iframe"), { id: "printed", srcdoc: html });
  Object.assign(frame, { className: "unseen", title: "The printed report", inert: true });
  frame.onload = () => frame.contentWindow?.print();
  document.body.append(frame);
}

/** @param {string} svg */
async function copySvgAsPng(svg) {
  await navigator.clipboard.write([new ClipboardItem({ "image/png": pngFromSvg(svg) })]);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {(ticket: number, outcome: Promise<unknown>) => void} answer
 * @param {(written: File) => Promise<void>} whenWritten
 * @returns {WorkHost}
 */
export function workHost(canvas, answer, whenWritten) {
  /** @type {Blob[]} */
  const pieces = [];

  return {
    add_piece: (view) => pieces.push(new Blob([view])),
    save_pieces: (ticket, name) => {
      const content = new Blob(pieces, { type: "application/octet-stream" });
      answer(ticket, saveWhereChosen(name, content, whenWritten));
    },
    drop_pieces: () => pieces.splice(0),
    print,
    copy_svg_as_png: (ticket, svg) => answer(ticket, copySvgAsPng(svg)),
    save_canvas_part: (name, left, top, width, height) => {
      const part = new OffscreenCanvas(width, height);
      part.getContext("2d")?.drawImage(canvas, -left, -top);
      part.convertToBlob().then((png) => saveBlob(name, png));
    },
    list_work: (ticket) => answer(ticket, listWork()),
    store_work: (ticket, label, view) => answer(ticket, storeWork(label, view.slice())),
    load_work: (ticket, key) => answer(ticket, loadWork(key)),
    discard_work: (ticket, key) => answer(ticket, discardWork(key)),
    erase_all_work: (ticket) => answer(ticket, eraseAllWork()),
  };
}
