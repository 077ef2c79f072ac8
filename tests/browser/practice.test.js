import assert from "node:assert/strict";
import { test } from "node:test";
import { startApp } from "./support/app.js";
import { area, pressAll, screenText, sees } from "./support/grading.js";
import { focused, passesAxe, tabTo, work } from "./support/without_mouse.js";

test("a student grades a teacher's set and hands it in, and the teacher sees the class", async (t) => {
  const app = await startApp(t, { options: "#practice=week-3" });
  const { keyboard } = app.page;
  for (const number of [1, 2]) {
    await sees(app, `Case ${number}`);
    await app.finished();
    await work(app, "Show the truth");
    assert.match(await app.text(), /Mark the EZ first/);
    await app.click("Lasso");
    await app.drag("En face map", [
      [0.42, 0.35],
      [0.58, 0.35],
      [0.58, 0.65],
      [0.42, 0.65],
    ]);
    assert.doesNotMatch(await app.text("body"), /mm²|Dice/);
    await app.screenshot("practice");

    await tabTo(app, "Show the truth");
    await keyboard.press("Enter");
    await app.press("Enter");
    const result = /Dice (.+)\. You found (.+) mm²; the truth is (.+) mm²/;
    assert.ok((await app.text()).includes(await focused(app)), "the score is spoken");
    const [dice, own, truth] = (await focused(app)).match(result).slice(1).map(Number);
    assert.equal(own.toFixed(2), (await area(app)).toFixed(2));
    assert.ok(dice > 0.2 && dice <= (2 * Math.min(own, truth)) / (own + truth) + 0.01);
    if (number === 1) await pressAll(app, "Tab", "Enter");
  }
  assert.match(app.page.url(), /#practice=week-3$/);
  assert.match(await screenText(app), /Bland-Altman/);
  await app.screenshot("practice-result");
  await work(app, /^Case 1: /, "Save my scores…");
  await keyboard.type("Reader A");
  const file = await app.download(() => app.press("Enter"));
  assert.match(await screenText(app), /^Case 1: Dice/m);

  await work(app, "End practice", "Reader", "Practise on simulated eyes");
  await sees(app, "Show the truth");
  assert.match(await screenText(app), /^Case 1$/m);
  await work(app, "End practice");

  await app.open({ ...file, mimeType: "application/octet-stream" });
  assert.match(await app.text(), /1 student graded 2 eyes/);
  assert.match(await screenText(app), /Bland-Altman[\s\S]*Where they erred/);
  await passesAxe(app);
  await app.screenshot("class");
});
