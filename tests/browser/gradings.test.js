import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ezmap, scratch } from "../cli/support/command.js";
import { startApp } from "./support/app.js";
import {
  area,
  clickAll,
  dragAlong,
  nameReader,
  pressAll,
  saved,
  saveStudy,
  screenText,
  sees,
  smallEye,
} from "./support/grading.js";

const first = smallEye("Mustermann.vol", { patient: "4711815", date: "2019-05-06" });
const second = smallEye("other.vol", { seed: 2, "ez-area": 12 });
const options = "#workers=1";

test("a grading is compared, signed off and reviewed, and another is imported", async (t) => {
  const app = await startApp(t, { options });
  await app.open(first);
  await pressAll(app, "ArrowUp", "Delete");
  await clickAll(app, "Gradings", "Compare with: Nothing", "Automatic");
  assert.match(await screenText(app), /Dice 0\.[789]/);

  await app.click("Sign off…");
  await app.type("Reader's name", "Ada");
  await app.press("Enter");
  await app.click("Second reader…");
  await app.type("Reader's name", "Ben");
  await app.press("Enter");
  await app.click("Approve");
  assert.match(await screenText(app), /Signed off by Ada.* Approved by Ben/);
  await app.screenshot("gradings");
  const signed = await area(app);
  await pressAll(app, "ArrowDown", "Delete");
  await app.click("Corrected");
  assert.equal(await area(app), signed, "a signed grading never changes");

  const [truth] = ezmap("analyze", first, "--method", "file", "--out", scratch);
  await app.open([".ez.npy", ".lines.npy"].map((end) => join(scratch, `Mustermann${end}`)));
  await app.click("Imported");
  assert.ok(Math.abs((await area(app)) - truth.ez_area_mm2) < 1e-9);
  assert.ok(Math.abs((await app.values()).os_volume_mm3 - truth.os_volume_mm3) < 1e-9);
});

test("a masked worklist shows no name, date, number or other grading", async (t) => {
  const app = await startApp(t, { options });
  await app.open([first, second]);
  const telling = /4711815|Mustermann|20\d\d-\d\d|mm²|Automatic|truth/;
  assert.match(await app.text("body"), telling);
  await nameReader(app, "Ada");
  await clickAll(app, "Reader: Ada", "Grade every open scan from blank");
  for (const number of [1, 2]) {
    await sees(app, `Scan ${number} of 2`);
    if (number === 1) await clickAll(app, "Sign off and next", "Go on grading");
    await dragAlong(app, 0.4, 0.6);
    assert.doesNotMatch(await app.text("body"), telling);
    assert.deepEqual(await app.values(), {});
    await app.screenshot("worklist");
    await app.click("Sign off and next");
  }
  const rows = ezmap("study", (await saveStudy(app)).path);
  const made = rows.map((row) => [row.grading, row.signed_off_by, row.ez_area_mm2 > 0.5]);
  assert.deepEqual(made, Array(2).fill(["Ada (masked)", "Ada", true]));
});

test("the 3D view is saved with its grading's name in place of the hint", async (t) => {
  const app = await startApp(t, { options });
  await app.open(first);
  await app.choose("Map layer", "Outer segments in 3D");
  const picture = async () => {
    await app.click("Report");
    return (await saved(app, "Map, as shown: PNG")).buffer;
  };
  const before = await picture();
  assert.ok(before.equals(await picture()));
  await clickAll(app, "Gradings", "More…", "Rename…");
  await app.type("Name of the grading", "Model");
  await app.press("Enter");
  assert.ok(!before.equals(await picture()));
});
