import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  dataPath,
  ezmap,
  filesIn,
  jsonLines,
  needs,
  run,
  scratch,
  simulate,
} from "./support/command.js";

const real = (eye, part) => dataPath(`structure-function/${eye}/${part}`);
const maia = join(scratch, "maia");
const scan = simulate("eye.vol", { "shift-x": 0.3, perimetry: maia });
const onTruth = (...words) => ["function", scan, "--method", "file", ...words];

test("a simulated examination gives a row for each point, a summary and figures", () => {
  const [csv, out] = [join(scratch, "points.csv"), join(scratch, "out")];
  const table = filesIn(maia).find((path) => path.endsWith("threshold.txt"));
  const points = ezmap(...onTruth("--perimetry", table, "--csv", csv, "--out", out));
  const summary = points.pop();
  assert.equal(points.length, 68);
  assert.equal(summary.summary, true);
  assert.equal(summary.perimeter, "simulated");
  assert.ok(summary.match > 0.5);
  assert.ok(Math.abs(summary.fixation_from_fovea_um - 209) < 15);
  for (const point of points) {
    if (point.ez_edge_distance_um > 70) assert.equal(point.ez_share, 1);
    if (point.ez_edge_distance_um < -70) assert.equal(point.os_thickness_um, 0);
  }
  const inside = points.filter((point) => point.ez_edge_distance_um > 250);
  const mean = inside.reduce((sum, point) => sum + point.threshold_db, 0) / inside.length;
  assert.equal(summary.sensitivity_inside_ez_db, mean);

  const rows = readFileSync(csv, "utf8").trim().split(/\r?\n/);
  assert.equal(rows[0], Object.keys(points[0]).join());
  assert.equal(rows.length, 69);
  const report = filesIn(out).find((path) => path.endsWith(".report.html"));
  assert.match(readFileSync(report, "utf8"), /Simulated microperimetry/);
  assert.equal(readdirSync(out).length, 7);
});

test("a table without a picture says that it assumes the fovea, and is never overwritten", () => {
  const table = join(scratch, "table.csv");
  writeFileSync(table, "x,y,dB\n0,0,30\n0,2,28\n40,0,-1\n");
  const [centre, lower, outside, summary] = ezmap(...onTruth("--perimetry", table));
  assert.ok(Math.abs(centre.column - (256 + (0.3 * 512) / 8.7)) < 1);
  assert.ok(Math.abs(centre.bscan - lower.bscan - 0.58 / 0.3) < 0.02);
  assert.deepEqual([outside.seen, outside.bscan, outside.ez_share], [false, null, null]);
  assert.deepEqual([summary.placed_by, summary.match], ["fovea_assumed", null]);
  assert.equal(run(...onTruth("--perimetry", table, "--csv", table)).status, 2);
});

test("any other picture goes under the map", () => {
  const out = join(scratch, "pictures");
  const picture = filesIn(maia).find((path) => path.endsWith(".png"));
  assert.ok(ezmap(...onTruth("--picture", picture, "--out", out))[0].match > 0.5);
  assert.equal(readdirSync(out).length, 2);
});

test("all six crossed pairs of real eyes are refused", needs("structure-function"), () => {
  const eyes = ["atrophy-1", "atrophy-2", "healthy"];
  for (const eye of eyes) {
    for (const other of eyes.filter((each) => each !== eye)) {
      const refused = run(
        "function",
        real(eye, "oct"),
        "--perimetry",
        real(other, "maia"),
        "--json",
      );
      assert.equal(refused.status, 1);
      assert.match(jsonLines(refused.stdout)[0].error, /match 0\.0\d.*another eye/);
    }
  }
});

test("a healthy eye fixates on its fovea, and sees on its EZ", needs("structure-function"), () => {
  const points = ezmap("function", real("healthy", "oct"), "--perimetry", real("healthy", "maia"));
  const summary = points.pop();
  assert.equal(points.length, 39);
  assert.deepEqual(summary.warnings, []);
  assert.ok(summary.fixation_from_fovea_um < 150);
  assert.equal(summary.sensitivity_mean_db.toFixed(1), "30.1");
  assert.ok(summary.points_inside >= 33);
});
