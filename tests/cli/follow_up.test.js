import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ezmap, run, scratch, simulate } from "./support/command.js";
import { assertNear } from "./support/results.js";

test("a study of line scans is followed by width or any other measure, with its warnings", () => {
  const lines = [2020, 2021, 2022].map((year, index) =>
    simulate(`${year}.vol`, {
      bscans: 1,
      seed: 3,
      patient: "A-17",
      date: `${year}-01-01`,
      "ez-area": 9 - 2 * index,
      oedema: index === 2 ? 0.6 : 0,
    }),
  );
  const study = join(scratch, "lines.ezmap");
  const scans = ezmap("analyze", ...lines, "--study", study);
  const slope = (key) => ((scans[2][key] - scans[0][key]) * 365.25) / 731;
  assert.deepEqual(
    scans.map(({ flags }) => flags.includes("oedema_cysts")),
    [false, false, true],
  );
  assert.equal(
    ezmap("study", study)[0].ez_relative_reflectivity,
    scans[0].ez_relative_reflectivity,
  );
  assert.ok(scans[0].ez_relative_reflectivity > 1);

  const [eye, summary] = ezmap("progress", study);
  assert.equal(eye.measure, "ez_horizontal_um");
  assert.equal(eye.change, "loss");
  assertNear(eye.slope_per_year, slope("ez_horizontal_um"), 1);
  assert.match(summary.noise_band_text, /±124 µm.*Birch/);
  assert.match(eye.warnings.join(), /2022-01-01: .*cysts/);
  assert.match(summary.warnings.join(), /2022-01-01: .*cysts/);
  assert.match(run("progress", study).stdout, /2022-01-01: .*cysts/);

  const [central] = ezmap("progress", study, "--measure", "central_thickness_um");
  assertNear(central.slope_per_year, slope("central_thickness_um"), 0.2);
  const [wide] = ezmap("progress", study, "--measure", "ez_horizontal_deg", "--band", "9");
  assert.equal(wide.change, "within_noise");
  assert.match(wide.verdict, /^Too early to tell/);
  const unknown = run("progress", study, "--measure", "width");
  assert.equal(unknown.status, 2);
  assert.match(unknown.stderr, /ez_horizontal_um/);
});

test("a date in 2099 or 1900 is refused in a manifest, and left out of a table", () => {
  simulate("one.vol", { bscans: 1 });
  const manifest = join(scratch, "visits.csv");
  writeFileSync(manifest, "path,date\none.vol,2099-01-01\n");
  const refused = run("analyze", "--manifest", manifest);
  assert.equal(refused.status, 1);
  assert.match(refused.stderr, /2099-01-01 cannot be a scan's/);

  const table = join(scratch, "table.csv");
  writeFileSync(
    table,
    "id,date,ez_horizontal_um\nA,1900-01-01,9000\nA,2020-01-01,3000\nA,2021-01-01,2950\nA,2099-01-01,10\n",
  );
  const [eye, summary] = ezmap(
    "progress",
    table,
    "--id",
    "id",
    "--time",
    "date",
    "--measure",
    "ez_horizontal_um",
  );
  assert.equal(summary.left_out.length, 2);
  assert.equal(eye.typical_loss_shows_by.slice(0, 7), "2020-07");
  assert.deepEqual(eye.difference_ci, [-174, 74]);
});
