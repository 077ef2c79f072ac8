// Draws only when asked, so that an idle page costs nothing.

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Viewer} viewer
 */
export function frameScheduler(canvas, viewer) {
  let requested = false;
  let frame = 0;
  let contextLost = false;
  let timer = 0;
  let timerDueMs = Number.POSITIVE_INFINITY;
  let frames = 0;

  function draw() {
    requested = false;
    if (contextLost) return;
    const widthPx = Math.round(innerWidth * devicePixelRatio);
    const heightPx = Math.round(innerHeight * devicePixelRatio);
    canvas.dataset.busy = "false";
    viewer.draw_frame(widthPx, heightPx, devicePixelRatio);
    canvas.dataset.frames = String(++frames);
  }

  /** @param {number} delayMs */
  function request(delayMs) {
    if (delayMs > 0) {
      if (performance.now() + delayMs >= timerDueMs) return;
      clearTimeout(timer);
      timerDueMs = performance.now() + delayMs;
      timer = window.setTimeout(() => {
        timerDueMs = Number.POSITIVE_INFINITY;
        request(0);
      }, delayMs);
    } else if (!requested) {
      requested = true;
      canvas.dataset.busy = "true";
      frame = requestAnimationFrame(draw);
    }
  }

  /** Draws now what is due. An animation would never end, hence the bound. */
  function catchUp() {
    for (let left = 8; requested && left > 0; left--) {
      cancelAnimationFrame(frame);
      draw();
    }
  }

  canvas.addEventListener("webglcontextlost", (event) => {
    // Without this the browser never restores it.
    event.preventDefault();
    contextLost = true;
  });
  canvas.addEventListener("webglcontextrestored", () => {
    contextLost = false;
    viewer.gl_restored();
  });
  return { request, catchUp };
}
