import assert from "node:assert/strict";
import { test } from "node:test";
import { startApp } from "./support/app.js";
import { area, bscanNumber, screenText, smallEye } from "./support/grading.js";
import { passesAxe, tabTo, work } from "./support/without_mouse.js";

const settings = (app) =>
  Object.fromEntries(new URLSearchParams(new URL(app.page.url()).hash.slice(1)));

test("a link opens a place, and the address goes on naming what is shown", async (t) => {
  const context = { permissions: ["clipboard-read", "clipboard-write"] };
  const app = await startApp(t, { options: "#case=Advanced&bscan=20&layer=No-overlay", context });
  await app.finished();
  assert.equal(await bscanNumber(app), 20);
  assert.match(await screenText(app), /Map layer: No overlay/);
  assert.match(await screenText(app), /Advanced RP\nCopy link\nA small island/);
  await app.press("ArrowUp");
  const bscan = String(await bscanNumber(app));
  assert.notEqual(bscan, "20");
  assert.deepEqual(settings(app), { case: "advanced", bscan, layer: "no-overlay", screen: "scan" });
  await work(app, "Copy link");
  assert.equal(await app.page.evaluate(() => navigator.clipboard.readText()), app.page.url());

  await t.test("the tour is spoken, its sum is right, and another eye ends it", async () => {
    await work(app, "Help", "Guided tour");
    await app.finished();
    await tabTo(app, "Next");
    for (let step = 1; step < 8; step++) {
      await app.page.keyboard.press("Enter");
      if (step !== 3) continue;
      await app.settled();
      assert.match(await app.text(), /EZ: the ellipsoid zone/);
      await app.screenshot("tour");
    }
    await app.settled();
    const sum = /(\d+) A-scans × ([\d.]+) µm × ([\d.]+) µm = ([\d.]+) mm²/;
    const [count, across, between, shown] = (await app.text()).match(sum).slice(1);
    assert.equal(((count * across * between) / 1e6).toFixed(2), shown);
    assert.equal((await area(app)).toFixed(2), shown);
    await passesAxe(app);

    await work(app, "Open", "Normal eye");
    await app.finished();
    assert.doesNotMatch(await screenText(app), /End the tour|retinitis/);
    assert.match(await screenText(app), /The EZ is unbroken/);
  });

  await work(app, "View", "125 %");
  assert.equal(settings(app).case, "normal");
  await app.open(smallEye("private.vol"));
  assert.deepEqual(settings(app), { text: "125" });
});
