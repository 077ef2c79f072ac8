// Reaching controls as people without a mouse do: by Tab, or with a finger.

import assert from "node:assert/strict";
import axe from "axe-core";

/** The name of what has the keyboard's focus; empty for the canvas or nothing. */
export const focused = (app) =>
  app.page.evaluate(() => {
    const twin = document.activeElement.closest("#controls > *");
    return twin?.ariaLabel ?? twin?.textContent ?? "";
  });

/** By the shorter way. What it reaches must then be on the screen. */
export async function tabTo(app, name) {
  const matches = (text) => (name instanceof RegExp ? name.test(text) : text === name);
  const target = await app.page.$$eval("#controls > *", (twins) =>
    twins.map((twin) => [twin.ariaLabel ?? twin.textContent, twin === document.activeElement]),
  );
  const place = target.findIndex(([text]) => matches(text));
  const back = place >= 0 && place < target.findIndex(([, isFocused]) => isFocused);
  // Held, since every press of Shift costs frames.
  if (back) await app.page.keyboard.down("Shift");
  for (let presses = 0; !matches(await focused(app)); presses++) {
    assert.ok(presses < 80, `Tab never reaches ${name}`);
    await app.page.keyboard.press("Tab");
  }
  if (back) await app.page.keyboard.up("Shift");
  await app.settled();
  const box = await app.page.locator(":focus").boundingBox();
  assert.ok(box.width > 12 && box.height > 12, `${name} is out of sight`);
}

/** Tabs to each, and presses Enter. */
export async function work(app, ...names) {
  for (const name of names) {
    await tabTo(app, name);
    await app.press("Enter");
  }
}

export async function tap(app, ...names) {
  for (const name of names) {
    await app.page.touchscreen.tap(...(await app.point(name)));
    await app.settled();
  }
}

/** One finger, from a point of the screen by that many pixels. */
export async function swipe(app, [x, y], [right, down]) {
  const screen = await app.page.context().newCDPSession(app.page);
  for (const [type, share] of [
    ["touchStart", 0],
    ["touchMove", 0.5],
    ["touchMove", 1],
    ["touchEnd"],
  ]) {
    const touchPoints = share === undefined ? [] : [{ x: x + share * right, y: y + share * down }];
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    await app.settled();
  }
}

/** The box of a text, or of the part of it that is not scrolled away. */
export const textBox = (app, text) =>
  app.page.locator("#controls > p").filter({ hasText: text }).first().boundingBox();

export async function passesAxe(app) {
  await app.page.evaluate(axe.source);
  const { violations } = await app.page.evaluate(() => window.axe.run());
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    [],
  );
}
