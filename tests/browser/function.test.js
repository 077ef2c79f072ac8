import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ezmap, filesIn, scratch, simulate } from "../cli/support/command.js";
import { startApp } from "./support/app.js";
import { clickAll, sees } from "./support/grading.js";

test("microperimetry lies on the map as the command lays it, and can be corrected", async (t) => {
  const maia = join(scratch, "maia");
  const scan = simulate("eye.vol", { bscans: 13, width: 384, perimetry: maia });
  const summary = ezmap("function", scan, "--perimetry", maia).pop();
  const app = await startApp(t);
  assert.equal(await app.open([scan, ...filesIn(maia)]), "done");
  await sees(app, "Simulated microperimetry");
  const shown = async (key) =>
    Number(await app.page.getAttribute(`[data-key="${key}"]`, "data-value"));
  assert.ok(Math.abs((await shown("match")) - summary.match) < 0.01);
  assert.ok(
    Math.abs((await shown("sensitivity_inside_ez_db")) - summary.sensitivity_inside_ez_db) < 0.5,
  );

  await app.click("En face map", 0.52, 0.52);
  assert.match(await app.text("body"), /Point \d+: \d+ dB · EZ 100 %/);
  await app.screenshot("function");

  await app.click("Check the match…");
  for (const [x, y] of [
    [0.25, 0.35],
    [0.75, 0.35],
    [0.5, 0.65],
  ]) {
    await app.click("Infrared image", x, y);
    await app.click("Picture", x, y);
  }
  await sees(app, "The vessels do not confirm the landmarks");
  await app.screenshot("function-landmarks");
  await clickAll(app, "Register automatically", "Keep this match");
  await sees(app, "placed by its vessels");
});
