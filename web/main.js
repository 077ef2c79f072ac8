// Loads everything, locks the page, and only then starts the workers and takes files.

import { address, options, setOption } from "./address.js";
import { showControls } from "./controls.js";
import { byId } from "./dom.js";
import { download } from "./download.js";
import { frameScheduler } from "./frames.js";
import { listenForInput } from "./input.js";
import { listenForKeys } from "./keyboard.js";
import { confirmLock, lockPage } from "./lock.js";
import { addIconAndManifest, storeForOffline } from "./offline.js";
import { showFatal, showPageText } from "./page_text.js";
import { copyText, pngFromSvg, saveBlob } from "./saving.js";
import { siteFiles } from "./site_files.js";
import { hasUsableGpu, requireSupport, workerCount } from "./support.js";
import { drawText } from "./system_text.js";
import { acceptFiles, fileById, pickOtherFiles, readWhole, replacementsBy } from "./user_files.js";
import createViewer from "./viewer.js";
import { workHost } from "./work_host.js";
import { whenErasedElsewhere } from "./work_store.js";
import { startWorkers } from "./worker_pool.js";

const canvas = /** @type {HTMLCanvasElement} */ (byId("canvas"));

/** @param {boolean} gpu */
function downloadSite(gpu) {
  const wanted = siteFiles.filter(({ use }) => use === "bytes" || (gpu && use === "gpu"));
  return download(wanted, (fraction) => byId("download").setAttribute("value", String(fraction)));
}

/** @returns {Promise<Viewer>} */
async function start() {
  byId("splash-text").textContent = "";
  requireSupport(canvas);
  const gpu = await hasUsableGpu(options.get("gpu"));
  // Offline, the GPU's runtime may never have been stored.
  const site = await downloadSite(gpu).catch((error) => {
    if (gpu) return downloadSite(false);
    throw error;
  });
  const [icon, viewerWasm, regularFont, mediumFont] = await Promise.all(
    ["icon.svg", "viewer.wasm", "Roboto-Regular.ttf", "Roboto-Medium.ttf"].map(
      async (name) => new Uint8Array(await new Response(site.get(name)).arrayBuffer()),
    ),
  );
  addIconAndManifest(icon);
  document.fonts.add(new FontFace("EZMap", regularFont));

  /**
   * @param {number} ticket
   * @param {Promise<unknown>} outcome
   */
  const answer = (ticket, outcome) =>
    outcome.then(
      (result) => viewer.answered(ticket, result, ""),
      (error) => viewer.answered(ticket, undefined, error?.name ?? "Error"),
    );

  /** @type {ViewerHost} */
  const host = {
    ...workHost(canvas, answer, async (file) => viewer.files_replaced(await replacementsBy(file))),
    request_frame: (delayMs) => frames.request(delayMs),
    post: (...message) => workers.post(...message),
    add_model: (ticket, network, view) =>
      answer(ticket, workers.addModel(network, new Blob([view.slice()]))),
    run_self_test: () => workers.selfTest(),
    show_text: (json) => showPageText(JSON.parse(json)),
    show_controls: (json) => showControls(JSON.parse(json), viewer),
    set_cursor: (name) => canvas.style.setProperty("cursor", name),
    set_address_option: setOption,
    address_option: (name) => options.get(name) ?? "",
    address,
    pick_scans: (folder) => byId(folder ? "open-folder" : "open-files").click(),
    pick_other: (ticket, accept) => answer(ticket, pickOtherFiles(accept)),
    read_whole: (ticket, id, mostBytes) => answer(ticket, readWhole(id, mostBytes)),
    save: (name, type, view) => saveBlob(name, new Blob([view.slice()], { type })),
    save_svg_as_png: (name, svg) =>
      pngFromSvg(svg).then(
        (png) => saveBlob(name, png),
        () => viewer.report_error("The figure could not be drawn as a PNG."),
      ),
    copy_text: copyText,
    draw_text: drawText,
    apply_update: () => applyUpdate(),
  };
  const { Viewer } = await createViewer({
    host,
    canvas,
    wasmBinary: viewerWasm,
    locateFile: (name) => name,
  });
  const viewer = new Viewer();
  const frames = frameScheduler(canvas, viewer);

  let applyUpdate = () => {};
  const offline = await storeForOffline(site.has("ort.jspi.bundle.min.mjs"), (apply) => {
    applyUpdate = apply;
    viewer.update_ready();
  });

  lockPage();
  const size = workerCount(options.get("workers"));
  const workers = startWorkers(site, size, fileById, viewer);
  listenForKeys(viewer, frames.catchUp);
  listenForInput(canvas, viewer);
  whenErasedElsewhere(() => viewer.work_erased_elsewhere());
  viewer.start({
    workers: size,
    offline,
    secure: isSecureContext,
    method: options.get("method") ?? "",
    theme:
      options.get("theme") ?? (matchMedia("(prefers-contrast: more)").matches ? "contrast" : ""),
    text_percent: Number(options.get("text")) || 100,
    regular_font: regularFont,
    medium_font: mediumFont,
  });
  viewer.page_lock_checked(await confirmLock("index.html"));
  byId("splash").hidden = true;
  return viewer;
}

const loaded = start();
loaded.catch((error) => showFatal(`EZMap could not start. ${error.message}`));
acceptFiles(loaded);
