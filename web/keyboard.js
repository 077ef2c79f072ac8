// Who gets a key: the browser, the focused twin, or the viewer. These listeners are added before
// GLFW's, so stopping an event here hides it from the viewer.

import { keyboardState } from "./controls.js";
import { byId } from "./dom.js";
import { keyInField } from "./fields.js";

/**
 * Tab goes round in a menu or dialog.
 * @param {KeyboardEvent} event
 */
function keepTabInside(event) {
  const stops = /** @type {HTMLElement[]} */ ([
    ...byId("controls").querySelectorAll('[tabindex="0"]'),
  ]);
  if (event.shiftKey) stops.reverse();
  const beyond = event.shiftKey
    ? Node.DOCUMENT_POSITION_PRECEDING
    : Node.DOCUMENT_POSITION_FOLLOWING;
  const from = document.activeElement ?? document.body;
  event.preventDefault();
  const next = stops.find((stop) => from.compareDocumentPosition(stop) & beyond) ?? stops[0];
  next?.focus({ preventScroll: true });
  if (next instanceof HTMLInputElement) next.select();
}

/**
 * @param {KeyboardEvent} event
 * @param {Viewer} viewer
 * @returns {boolean} whether the viewer gets it
 */
function route(event, viewer) {
  const { popup, claimed, control } = keyboardState();
  const focused = document.activeElement;
  const down = event.type === "keydown";
  const command = event.ctrlKey || event.metaKey;
  if (event.key === "Tab") {
    if (popup && down) keepTabInside(event);
    return false;
  }
  if (control?.role === "textbox" && focused instanceof HTMLInputElement) {
    if (command && /^[os]$/i.test(event.key)) event.preventDefault();
    if (down) keyInField(event, focused, control, viewer);
    return event.key === "Escape" && popup !== "";
  }
  if (control?.role === "slider" && /^(Arrow|Home|End)/.test(event.key)) return false;

  const press = command ? undefined : { Enter: "Enter", " ": "Space" }[event.key];
  const isOnImage = control ? control.role === "img" : !(focused instanceof HTMLInputElement);
  if (press && !claimed.includes(press) && !isOnImage) {
    if (control && down && !event.repeat) /** @type {HTMLElement} */ (focused).click();
    return false;
  }
  // Firefox would start to search the page, and a slider would take the page keys.
  const isOurs = command ? /^[aosyz]$/i.test(event.key) : !down || event.key.startsWith("Page");
  if (isOurs) event.preventDefault();
  return true;
}

/**
 * @param {Viewer} viewer
 * @param {() => void} catchUp draws the frames that are due
 */
export function listenForKeys(viewer, catchUp) {
  for (const type of /** @type {const} */ (["keydown", "keypress"])) {
    /** @param {KeyboardEvent} event */
    const share = (event) => {
      // Safari ends a composition before it sends the key that did so, which it marks with 229.
      const composing = event.isComposing || event.keyCode === 229;
      // What these keys do depends on what the earlier ones have done, however fast they came.
      if (type === "keydown" && !composing && /^(Enter|Tab| )$/.test(event.key)) catchUp();
      if (composing || !route(event, viewer)) event.stopImmediatePropagation();
    };
    addEventListener(type, share, true);
  }
  // The viewer never had its press, and needs no frame for its release.
  window.addEventListener(
    "keyup",
    (event) => event.key === "Tab" && event.stopImmediatePropagation(),
    true,
  );
}
