import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ezmap, scratch, simulate } from "../cli/support/command.js";
import { assertNear } from "../cli/support/results.js";
import { startApp } from "./support/app.js";
import { area, clickAll, saveStudy, sees } from "./support/grading.js";

const visit = (year, more, folder = "") =>
  simulate(`${folder}${year}.vol`, {
    bscans: 13,
    width: 256,
    "width-mm": 5,
    "span-mm": 3.6,
    seed: 4,
    patient: "A-17",
    "ez-area": 5 * 0.9 ** (year - 2016),
    date: `${year}-06-01`,
    ...more,
  });

test("visits are aligned and followed, and another eye among them is set apart", async (t) => {
  const app = await startApp(t, { context: { serviceWorkers: "block" } });
  app.server.requests.length = 0;
  await app.open([
    visit(2016),
    visit(2019, { "shift-x": 0.3, rotate: 3 }),
    visit(2022, { "shift-y": -0.2, rotate: -2 }),
    visit(2024, { seed: 9 }),
  ]);
  await app.click("Follow-up");
  await app.finished();
  const { visits, percent_per_year: percent } = await app.values();
  assert.equal(visits, 3);
  assert.ok(Math.abs(percent + 10) < 1, `${percent} % a year`);
  assert.match(await app.text(), /this loss exceeds the noise/);
  assert.match(await app.text(), /may be another eye: 2024-06-01/);

  await app.click("What was lost");
  await app.click("What was lost from 2016-06-01 to 2022-06-01");
  assert.ok(await app.control("Later B-scan").count());
  await app.screenshot("follow-up");
  const report = (await app.download(() => app.click("Save report"))).buffer.toString();
  assert.equal(report.match(/<figure>/g).length, 4);
  assert.doesNotMatch(report, /A-17/);
  await app.control("Names in the report", "checkbox").press("Space");
  assert.match((await app.download(() => app.click("Save report"))).buffer.toString(), /A-17/);

  await app.click("Visits");
  await app.click("Check the alignment of 2019-06-01");
  await app.click("Left");
  assert.match(await app.text("#controls"), /by hand/);
  await app.click("Done");
  await app.click("Move 2024-06-01 to another patient");
  await app.click("A patient of its own");
  assert.doesNotMatch(await app.text(), /another eye/);
  await app.type("Noise band", "0,9");
  assert.match(await app.text(), /Too early to tell.*does not exceed the noise/s);

  await app.choose("Measure", "Central thickness");
  await app.click("Thickness");
  assert.match(await app.text(), /Central thickness went from/);
  await app.screenshot("follow-up-thickness");

  await app.choose("Eye", "All eyes (2)");
  await app.finished();
  assert.equal((await app.values()).eyes, 1);
  assert.deepEqual(app.server.requests, []);
});

test("a manifest names the visits, and the rate changes only by a choice that is saved", async (t) => {
  const folder = join(scratch, "trial");
  mkdirSync(folder);
  const rows = [2016, 2018, 2020, 2022].map((year, index) => {
    visit(year, { patient: `other-${year}` }, "trial/");
    return `${year}.vol;RP2;Year ${2 * index}`;
  });
  writeFileSync(join(folder, "visits.csv"), ["Path;Patient;Visit", ...rows].join("\n"));
  const app = await startApp(t);
  await app.page.setInputFiles("#open-folder", folder);
  assert.equal(await app.finished(), "done");
  const rate = async () => {
    await app.click("Follow-up");
    await app.finished();
    return (await app.values()).slope_per_year;
  };
  const automatic = await rate();
  assert.equal((await app.values()).visits, 4);

  await clickAll(app, /^Open 2022/);
  await app.press("Delete");
  const correctedArea = await area(app);
  const corrected = await rate();
  assert.ok(corrected < automatic);
  await clickAll(app, "Scan", "Gradings", "Automatic", "Results");
  assert.ok((await area(app)) > correctedArea);
  assert.match(await app.text("#values"), /Grading: Automatic, not of record/);
  await app.screenshot("not-of-record");
  assert.equal(await rate(), corrected, "looking changes nothing");
  await clickAll(app, "Scan", "Make this the grading of record");
  assert.equal(await rate(), automatic);

  await app.control(/^2018/, "checkbox").press("Space");
  await app.click(/^Say why 2018/);
  await app.type("Reason", "Blinked");
  await app.press("Enter");
  await app.type("Noise band", "0.9");
  const planned = await rate();
  assert.notEqual(planned, automatic);
  await app.screenshot("plan");
  await app.click("Cohort");
  await sees(app, /other-2022.*Year 6/);
  await app.screenshot("cohort");

  const study = await saveStudy(app);
  assert.equal(study.name, "RP2.ezmap");
  await app.reload();
  await app.open(study.path);
  assert.equal(await rate(), planned);
  assert.match(await app.text(), /does not exceed the noise.*Blinked/s);
  assertNear(ezmap("progress", study.path)[0].slope_per_year, planned, 1e-9);
});

test("a table's ambiguous dates are asked about", async (t) => {
  const app = await startApp(t);
  await app.paste("ID\tDate\tEZ area (mm²)\nA\t01/02/2020\t10\nA\t01/08/2020\t9\n");
  assert.match(await app.text(), /2020-02-01 with the day first/);
  assert.deepEqual(await app.values(), {});
  await app.click("Day first");
  assert.ok(Math.abs((await app.values()).mean_slope_per_year + 365.25 / 182) < 1e-9);
});
