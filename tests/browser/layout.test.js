// Large text, narrow windows and tablets.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startApp } from "./support/app.js";
import { area, bscanNumber, screenText, smallEye } from "./support/grading.js";
import { passesAxe, swipe, tabTo, tap, textBox, work } from "./support/without_mouse.js";

const visits = [
  smallEye("2021.vol", { date: "2021-03-04" }),
  smallEye("2023.vol", { date: "2023-03-04", "ez-area": 4 }),
];

async function resize(app, width, height) {
  await app.page.setViewportSize({ width, height });
  await app.page.waitForFunction((px) => document.querySelector("canvas").width === px, width);
  await app.settled();
}

/** The date in the line that names patient, eye and date, which must be on the screen. */
async function shownDate(app) {
  const heading = /^.+ · OD · (\d{4}-\d\d-\d\d)$/m;
  assert.ok((await textBox(app, heading)).height >= 16);
  return (await screenText(app)).match(heading)[1];
}

const boxes = (app, selector) =>
  app.page.$$eval(`#controls > ${selector}`, (twins) =>
    twins.map((twin) => ({
      name: twin.ariaLabel ?? twin.textContent,
      ...twin.getBoundingClientRect().toJSON(),
    })),
  );

test("at 200 % the keyboard keeps patient, date and retina in view", async (t) => {
  const app = await startApp(t, { options: "#workers=1&text=200" });
  await app.open(visits);
  for (const [width, height] of [
    [1280, 720],
    [820, 1180],
    [820, 720],
  ]) {
    await resize(app, width, height);
    await tabTo(app, "Erase");
    await app.press("PageDown");
    assert.equal(await shownDate(app), "2023-03-04");
    await app.press("PageUp");
    assert.equal(await shownDate(app), "2021-03-04");
    await app.screenshot(`large-text-${width}x${height}`);
    const retina = await app.control("B-scan").boundingBox();
    assert.ok(retina.height > 220 && retina.width > 750, `${retina.width} x ${retina.height}`);
  }

  await work(app, "Report");
  for (const form of ["JSON", "Copy"]) await tabTo(app, `This scan's numbers: ${form}`);
  const buttons = (await boxes(app, "*")).filter(({ name }) =>
    name.startsWith("This scan's numbers:"),
  );
  assert.deepEqual(
    buttons.map(({ width }) => width),
    [192, 192, 192],
  );
  await app.screenshot("large-text-report");
  await work(app, "Close", "Show the panel", "Details");
  await tabTo(app, "Date");
  await passesAxe(app);

  // A message stands beside buttons, which once left it two letters a line.
  await app.open({ name: "notes.vol", mimeType: "text/plain", buffer: Buffer.from("none") });
  await app.screenshot("large-text-message");
  assert.ok((await textBox(app, "notes.vol")).width > 400);
  await work(app, "Dismiss", "Patient");
  await app.finished();
  await app.screenshot("large-text-patient");
  await work(app, "Follow-up");
  await app.finished();
  await app.screenshot("large-text-follow-up");
  await tabTo(app, "Save CSV");
});

test("a portrait tablet is worked by touch alone", async (t) => {
  const context = { hasTouch: true, viewport: { width: 820, height: 1180 } };
  const app = await startApp(t, { options: "#workers=1", context });
  await app.open(visits);
  const tooSmall = async () =>
    (await boxes(app, ":is([role=button], [role=checkbox], input)"))
      // Without what is scrolled away, in whole or at the right edge in part.
      .filter(({ width, height, left }) => width * height > 0 && left < 750)
      .filter(({ width, height }) => Math.min(width, height) < 44)
      .map(({ name, width, height }) => `${name}: ${width} x ${height}`);

  await tap(app, "Next scan");
  assert.equal(await shownDate(app), "2023-03-04");
  const first = await bscanNumber(app);
  await tap(app, "Next B-scan", "Next B-scan", "Previous B-scan");
  assert.equal(await bscanNumber(app), first + 1);
  await app.screenshot("tablet");
  assert.deepEqual(await tooSmall(), []);

  await tap(app, "Reader");
  await app.screenshot("tablet-menu");
  assert.deepEqual(await tooSmall(), []);
  await tap(app, "Reader's name…", "Reader's name");
  // As an on-screen keyboard or dictation does, without any key.
  await app.page.keyboard.insertText("Reader A");
  await tap(app, "OK", "Details", "Axial length, mm");
  assert.equal(await app.page.evaluate(() => document.activeElement.tagName), "INPUT");
  assert.match(await screenText(app), /Reader: Reader A/);
  await app.page.keyboard.insertText("27");
  const before = await area(app);
  await tap(app, "Apply");
  await app.finished();
  assert.ok((await area(app)) > 1.1 * before);
  await app.screenshot("tablet-details");

  for (const screen of ["Patient", "Cohort", "Follow-up", "Scan"]) {
    await tap(app, screen);
    await app.finished();
    await app.screenshot(`tablet-${screen}`);
    assert.deepEqual(await tooSmall(), [], screen);
  }

  await tap(app, "Help", "Keys");
  await resize(app, 1180, 820);
  const close = await app.point("Close");
  const { y } = await textBox(app, "Undo");
  await swipe(app, close, [0, -60]);
  assert.equal((await textBox(app, "Undo")).y, y - 60);
});
