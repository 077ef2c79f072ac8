// The twins that are real inputs. A text field's lies over the canvas and takes the pointer, so
// that on-screen keyboards, input methods, dictation and the paste menu all work.

import { byId } from "./dom.js";

/** @type {WeakMap<HTMLInputElement, string>} */
const textAtFocus = new WeakMap();

/**
 * @param {Control} control
 * @param {Viewer} viewer
 */
export function makeInput({ id, role }, viewer) {
  const input = document.createElement("input");
  input.oninput = () => viewer.edit_control(id, input.value, false);
  if (role === "slider") return Object.assign(input, { type: "range", min: "1" });

  // Names are typed here, which no browser may remember or send to a spelling service.
  Object.assign(input, { type: "text", autocomplete: "off", spellcheck: false });
  input.enterKeyHint = "done";
  input.onfocus = () => textAtFocus.set(input, input.value);
  // The canvas still gives the field's tooltip, and scrolls under it.
  input.onmousemove = (event) => byId("canvas").dispatchEvent(new MouseEvent("mousemove", event));
  return input;
}

/**
 * @param {HTMLInputElement} input
 * @param {Control} control
 */
export function describeInput(input, control) {
  input.ariaLabel = control.name;
  if (control.role === "slider") {
    input.max = String(control.last);
    input.value = String(control.position);
    input.ariaValueText = control.value;
    return;
  }
  input.placeholder = control.hint;
  input.readOnly = control.disabled;
  // Setting even the same text would move the caret, and end a composition.
  if (input.value !== control.value) input.value = control.value;
}

/**
 * @param {HTMLElement} parent
 * @param {Twins["field"]} look
 */
export function styleFields({ style }, look) {
  style.setProperty("--field-text", look.text);
  style.setProperty("--field-hint", look.hint);
  style.setProperty("--field-ground", look.ground);
  style.setProperty("--field-line", `${look.line_px / devicePixelRatio}px`);
  style.setProperty("--field-padding", `${look.padding_px / devicePixelRatio}px`);
}

/**
 * Enter confirms the text, and Escape brings back what the field held.
 * @param {KeyboardEvent} event
 * @param {HTMLInputElement} input
 * @param {Control} control
 * @param {Viewer} viewer
 */
export function keyInField(event, input, { id, disabled }, viewer) {
  if (disabled || event.repeat || (event.key !== "Enter" && event.key !== "Escape")) return;
  if (event.key === "Escape") input.value = textAtFocus.get(input) ?? input.value;
  textAtFocus.set(input, input.value);
  viewer.edit_control(id, input.value, event.key === "Enter");
}
