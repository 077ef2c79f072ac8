import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { dataPath, needs, scratch } from "../cli/support/command.js";
import { assertNear } from "../cli/support/results.js";
import { startApp } from "./support/app.js";
import { area, smallEye } from "./support/grading.js";

test("pasted cells give a plot and a report, and no request is made", async (t) => {
  const app = await startApp(t, { context: { serviceWorkers: "block" } });
  app.server.requests.length = 0;
  await app.paste(
    "Patient\t<i>Model (mm²)\tReader (mm²)\nA\t2,5\t2\nB\t4\t3\nC\t9,5\t8\nD\tNA\t5\n",
  );
  const { n, bias, sd } = await app.values();
  assert.deepEqual([n, bias, sd], [3, 1, 0.5]);
  assert.match(await app.text(), /1 left out because <i>Model \(mm²\) has no value: row 5/);

  await app.click("Save the bland-altman plot");
  const svg = (await app.download(() => app.click("As SVG"))).buffer.toString();
  assert.match(svg, /&#60;i&#62;Model − Reader \(mm²\)/);
  assert.equal(svg.match(/<circle/g).length, 3);
  await app.click("Save the scatter plot");
  const png = await app.download(() => app.click("As PNG"));
  assert.deepEqual([png.name, png.buffer.readUInt32BE(16)], ["scatter.png", 1560]);
  const report = (await app.download(() => app.click("Save report"))).buffer.toString();
  assert.match(report, /is 1\.000 mm² on average over 3 pairs/);

  await app.click("Differences in percent");
  assertNear((await app.values()).bias, (100 * (0.5 / 2.25 + 1 / 3.5 + 1.5 / 8.75)) / 3);
  await app.choose("Compared method", "Reader (mm²)");
  assert.match(await app.text(), /cannot be compared with itself/);
  assert.equal((await app.values()).bias, undefined);

  writeFileSync(join(scratch, "broken.xlsx"), "PK\x03\x04 no workbook");
  assert.equal(await app.open(join(scratch, "broken.xlsx")), "error");
  assert.match(await app.text("#notices"), /broken\.xlsx: /);
  assert.deepEqual(app.server.requests, []);
});

test("scans that are corrected give the corrections' bias, and a point opens its scan", async (t) => {
  const app = await startApp(t, { options: "#workers=1" });
  const pairs = [];
  for (const [seed, size] of [
    [1, 4],
    [2, 9],
  ]) {
    await app.open(smallEye(`${seed}.vol`, { seed, "ez-area": size }));
    const automatic = await area(app);
    await app.press("Delete");
    pairs.push({ automatic, corrected: await area(app) });
  }
  const differences = pairs.map((pair) => pair.automatic - pair.corrected);
  assert.ok(differences[0] > 0 && differences[1] > differences[0]);

  await app.click("Agreement");
  await app.finished();
  const { n, bias } = await app.values();
  assert.equal(n, 2);
  assertNear(bias, (differences[0] + differences[1]) / 2, 1e-9);
  assert.match(await app.text(), /began as a copy of "Automatic"/);

  // Both axes span all values, and a twentieth more at each end.
  const [small, large] = pairs;
  const along = (value) =>
    (0.05 + (value - small.corrected) / (large.automatic - small.corrected)) / 1.1;
  await app.click("Scatter: EZ area", along(small.corrected), 1 - along(small.automatic));
  assert.equal(await area(app), small.automatic);
  assert.match(await app.text(), /Automatic, not of record/);
  await app.click("Gradings");
  assert.ok(await app.control("Compare with: Corrected").count());
  await app.screenshot("agreement-point-opened");
});

test("the authors' workbook gives the reference values", needs("tables"), async (t) => {
  const app = await startApp(t);
  assert.equal(await app.open(dataPath("tables/xlrp_os_metrics.xlsx")), "done");
  const values = await app.values();
  assert.equal(values.n, 342);
  assertNear(values.bias, -0.890146);
  assertNear(values.icc, 0.978812);
  await app.screenshot("agreement-workbook");
});
