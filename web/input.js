// Pointers and the window: what GLFW does not pass on, or would take from the browser. These
// listeners are added before GLFW's, so stopping an event here hides it from the viewer.

/**
 * Two fingers pan and zoom; one acts as the mouse, through GLFW.
 * @param {HTMLCanvasElement} canvas
 * @param {Viewer} viewer
 */
function followPinches(canvas, viewer) {
  /** @type {{x: number, y: number, spread: number} | undefined} */
  let last;
  /** @param {TouchEvent} event */
  function follow(event) {
    const before = last;
    last = undefined;
    if (event.touches.length !== 2) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    const [a, b] = event.touches;
    last = {
      x: ((a.clientX + b.clientX) / 2) * devicePixelRatio,
      y: ((a.clientY + b.clientY) / 2) * devicePixelRatio,
      spread: Math.max(1, Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY)),
    };
    const from = before ?? last;
    viewer.pinch(last.x, last.y, last.x - from.x, last.y - from.y, last.spread / from.spread);
  }
  for (const type of /** @type {const} */ (["touchstart", "touchmove", "touchend"])) {
    canvas.addEventListener(type, follow, { capture: true, passive: false });
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Viewer} viewer
 */
export function listenForInput(canvas, viewer) {
  const redraw = () => viewer.input_arrived();
  const events = "keydown keyup pointermove pointerdown pointerup pointerout resize";
  for (const type of events.split(" ")) addEventListener(type, redraw, true);
  // Of the window alone, and not of each twin.
  for (const type of ["focus", "blur"]) addEventListener(type, redraw);

  // A laptop with a touch screen has a fine pointer too, and changes once a finger has been used.
  if (matchMedia("(pointer: coarse)").matches) viewer.use_touch();
  addEventListener("touchend", () => setTimeout(() => viewer.use_touch(), 300), {
    capture: true,
    once: true,
  });

  // A drag goes on outside the window, and GLFW hears of its end.
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    canvas.focus();
    if (!event.isPrimary) return;
    const touch = event.pointerType !== "mouse";
    viewer.pressed_at(event.clientX * devicePixelRatio, event.clientY * devicePixelRatio, touch);
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  window.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      event.stopImmediatePropagation();
      const perNotch = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3;
      // A touchpad's pinch arrives as a wheel with Ctrl, although no key is down.
      viewer.wheel(-event.deltaX / perNotch, -event.deltaY / perNotch, event.ctrlKey);
    },
    { capture: true, passive: false },
  );
  followPinches(canvas, viewer);
  window.addEventListener("paste", (event) => {
    if (event.target instanceof HTMLInputElement && event.target.type === "text") return;
    viewer.paste(event.clipboardData?.getData("text") ?? "");
  });

  // The address's settings are read at the start, and a browser loads nothing for a new # part.
  window.addEventListener("hashchange", () => location.reload());

  // Moving the window to another screen changes the pixel ratio without a resize.
  (function watchPixelRatio() {
    redraw();
    const ratio = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    ratio.addEventListener("change", watchPixelRatio, { once: true });
  })();
}
