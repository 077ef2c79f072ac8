import assert from "node:assert/strict";
import { test } from "node:test";
import { ezmap } from "../cli/support/command.js";
import { startApp } from "./support/app.js";
import {
  anotherPage,
  dragAlong,
  pressAll,
  rightEnd,
  saveStudy,
  sees,
  smallEye,
} from "./support/grading.js";

const eye = smallEye("eye.vol");
const options = "#workers=1";

test("corrections outlast undo, a reload, and a study file in a fresh profile", async (t) => {
  const app = await startApp(t, { options });
  const questions = [];
  app.page.on("dialog", (dialog) => questions.push(dialog.type()) && dialog.accept());
  await app.open(eye);
  const automatic = await app.values();

  const end = await rightEnd(app);
  await dragAlong(app, end, end + 0.1);
  const widened = await app.values();
  const { um_across, um_between, width } = automatic;
  const tenthMm2 = (0.1 * width * um_across * um_between) / 1e6;
  assert.ok(Math.abs(widened.ez_area_mm2 - automatic.ez_area_mm2 - tenthMm2) < 0.15 * tenthMm2);
  await app.press("Control+z");
  assert.deepEqual(await app.values(), automatic);
  await app.press("Control+y");
  assert.deepEqual(await app.values(), widened);

  await sees(app, "Autosaved");
  await app.reload();
  assert.deepEqual(questions, ["beforeunload"]);
  await app.open(eye);
  assert.deepEqual(await app.values(), automatic);
  await app.screenshot("restore-offer");
  await app.click("Restore");
  await sees(app, "Autosaved");
  assert.deepEqual(await app.values(), widened);

  await pressAll(app, "ArrowUp", "x");
  await dragAlong(app, 0.52, 0.8);
  const corrected = await app.values();
  assert.ok(corrected.ez_area_mm2 < widened.ez_area_mm2);
  const study = await saveStudy(app);
  assert.match(study.name, /^P-\w{6}\.ezmap$/);
  assert.match(await app.text(), /Check that it has arrived/);
  await sees(app, "Autosaved");

  const fresh = await anotherPage(app, true);
  await fresh.open(study.path);
  assert.deepEqual(await fresh.values(), corrected);
  await fresh.screenshot("study-without-images");
  await fresh.open(eye);
  assert.deepEqual(await fresh.values(), corrected);
  assert.equal(await fresh.page.locator("#cohort p").count(), 1);
  assert.ok(Math.abs(ezmap("study", study.path)[0].ez_area_mm2 - corrected.ez_area_mm2) < 1e-9);
});
