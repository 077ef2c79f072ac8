import assert from "node:assert/strict";
import { test } from "node:test";
import { simulate } from "../cli/support/command.js";
import { startApp } from "./support/app.js";
import { smallEye } from "./support/grading.js";
import { passesAxe, work } from "./support/without_mouse.js";

test("the keyboard alone opens and restyles, and axe finds nothing on any screen", async (t) => {
  const app = await startApp(t);
  await passesAxe(app);
  await app.open([smallEye("a.vol"), smallEye("b.vol", { date: "2026-01-15", "ez-area": 4 })]);
  assert.match(await app.text("#results"), /EZ area: [\d.]+ mm²/);
  for (const screen of ["Patient", "Cohort", "Follow-up", "Agreement", "Scan"]) {
    await work(app, screen);
    await app.finished();
    await passesAxe(app);
  }
  for (const choice of ["Light", "High contrast", "200 %"]) {
    await work(app, "View", choice);
    await app.screenshot(`view-${choice.replace(/\W/g, "")}`);
  }
  assert.match(app.page.url(), /theme=contrast&text=200/);
});

for (const deviceScaleFactor of [1, 1.25, 2]) {
  test(`at pixel ratio ${deviceScaleFactor} the canvas is sharp, and exact under the mouse`, async (t) => {
    const app = await startApp(t, { context: { deviceScaleFactor } });
    await app.open(simulate("eye.vol"));
    assert.equal(
      await app.page.$eval("#canvas", (canvas) => canvas.width),
      1280 * deviceScaleFactor,
    );
    await app.click("B-scan", 0.5, 0.5);
    const column = Number((await app.text("#controls")).match(/A-scan (\d+)/)[1]);
    assert.ok(Math.abs(column - 256.5) <= 1.5, `A-scan ${column}`);
  });
}

test("two fingers zoom, and one moves the cursor", async (t) => {
  const app = await startApp(t, { context: { hasTouch: true } });
  await app.open(simulate("eye.vol"));
  const tappedColumn = async () => {
    await app.page.touchscreen.tap(...(await app.point("B-scan", 0.7, 0.5)));
    await app.settled();
    return Number((await app.text("#controls")).match(/A-scan (\d+)/)[1]);
  };
  const before = await tappedColumn();
  assert.ok(before > 300);

  const browser = await app.page.context().newCDPSession(app.page);
  const [x, y] = await app.point("B-scan");
  for (const [type, reach] of [
    ["touchStart", 50],
    ["touchMove", 75],
    ["touchMove", 100],
    ["touchEnd"],
  ]) {
    const touchPoints = reach
      ? [
          { x: x - reach, y },
          { x: x + reach, y },
        ]
      : [];
    await browser.send("Input.dispatchTouchEvent", { type, touchPoints });
    await app.settled();
  }
  assert.ok(Math.abs(((await tappedColumn()) - 256) / (before - 256) - 0.5) < 0.1);
});

test("a link typed into an open page applies, and the tour fits a projector", async (t) => {
  const app = await startApp(t);
  await Promise.all([
    app.page.waitForEvent("load"),
    app.page.evaluate(() => {
      location.hash = "text=150";
    }),
  ]);
  await app.loaded();
  const box = (name) => app.control(name).boundingBox();
  assert.equal((await box("Help")).y, (await box("Open")).y);
  await app.control("Help").press("Enter");
  await app.control("Guided tour").press("Enter");
  await app.control("Next").waitFor();
  await app.settled();
  assert.ok((await box("Next")).height > 36);
  assert.ok((await box("B-scan")).height > 190);
  await app.screenshot("projector");
});
