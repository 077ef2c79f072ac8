// Lays a transparent element over each widget of the canvas, so that Tab reaches it, Enter or
// Space works it, and a screen reader names it. src/viewer/ui/twins.cpp is the other side.

import { byId } from "./dom.js";
import { describeInput, makeInput, styleFields } from "./fields.js";

/** @type {Map<number, HTMLElement>} */
const twins = new Map();
/** @type {WeakMap<Element, Control>} */
const described = new WeakMap();
/** @type {Pick<Twins, "popup" | "claimed">} */
let shown = { popup: "", claimed: [] };
let syncing = false;

/** What the viewer last said of the keyboard, and the control that has it, if any. */
export const keyboardState = () => ({
  ...shown,
  control: document.activeElement ? described.get(document.activeElement) : undefined,
});

/**
 * @param {Control} control
 * @param {Viewer} viewer
 */
function makeTwin(control, viewer) {
  const { id, role } = control;
  const isInput = role === "textbox" || role === "slider";
  const twin = isInput
    ? makeInput(control, viewer)
    : document.createElement(role === "text" ? "p" : "div");
  if (!isInput && role !== "text") twin.role = role;
  twin.tabIndex = role === "text" ? -1 : 0;
  if (role === "button" || role === "checkbox") twin.onclick = () => viewer.activate_control(id);
  twin.addEventListener("focus", () => {
    if (!syncing) viewer.focus_control(id);
  });
  twin.addEventListener("blur", () => {
    // It stays the active element while another window is in front.
    if (!syncing && document.activeElement !== twin) viewer.focus_control(0);
  });
  return twin;
}

/**
 * @param {HTMLElement} twin
 * @param {Control} control
 */
function describe(twin, control) {
  described.set(twin, control);
  if (twin instanceof HTMLInputElement) {
    describeInput(twin, control);
  } else if (control.role === "img" || control.role === "group") {
    twin.ariaLabel = control.name;
  } else if (twin.textContent !== control.name) {
    twin.textContent = control.name;
  }
  if (control.role === "checkbox") twin.ariaChecked = String(control.on);
  if (control.role === "button") twin.ariaCurrent = control.on ? "true" : null;
  twin.ariaDescription = control.description || null;
  twin.ariaDisabled = control.disabled ? "true" : null;
  const [left, top, width, height] = control.box.map((px) => `${px / devicePixelRatio}px`);
  Object.assign(twin.style, { left, top, width, height });
}

/**
 * A menu or dialog is all that has twins while it is open, so their parent stands for it.
 * @param {HTMLElement} parent
 * @param {Twins} page
 */
function describePopup(parent, { popup, controls }) {
  const title = controls.find((control) => control.role === "text")?.name;
  const isDialog = popup === "dialog" && title !== undefined;
  parent.role = isDialog ? "dialog" : popup === "menu" ? "group" : null;
  parent.ariaLabel = isDialog ? title : popup === "menu" ? "Menu" : null;
}

/**
 * @param {Twins} page
 * @param {Viewer} viewer
 */
export function showControls(page, viewer) {
  const parent = byId("controls");
  const current = new Set(page.controls.map((control) => control.id));
  shown = { popup: page.popup, claimed: page.claimed };
  syncing = true;
  for (const [id, twin] of twins) {
    if (current.has(id)) continue;
    twin.remove();
    twins.delete(id);
  }
  page.controls.forEach((control, position) => {
    const twin = twins.get(control.id) ?? makeTwin(control, viewer);
    twins.set(control.id, twin);
    describe(twin, control);
    const occupant = parent.children[position] ?? null;
    if (occupant !== twin) parent.insertBefore(twin, occupant);
  });
  describePopup(parent, page);
  styleFields(parent, page.field);

  const focused = twins.get(page.focus) ?? (page.focus_moved ? byId("canvas") : undefined);
  if (focused && focused !== document.activeElement) {
    focused.focus({ preventScroll: true });
    if (focused instanceof HTMLInputElement && page.focus_moved) focused.select();
  }
  syncing = false;
}
