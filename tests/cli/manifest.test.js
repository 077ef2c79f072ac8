import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { command, ezmap, jsonLines, run, scratch, simulate } from "./support/command.js";
import { assertNear, readCsv } from "./support/results.js";

const inScratch = (name) => join(scratch, name);
const small = { bscans: 25, width: 256, "span-mm": 6 };
const fromFile = ["--method", "file"];
const pick = (rows, ...keys) => rows.map((row) => keys.map((key) => row[key]));

mkdirSync(inScratch("trial"));
// An anonymiser has given each visit a number of its own.
const first = simulate("trial/a.vol", {
  ...small,
  patient: "X17",
  date: "2023-03-01",
  "ez-area": 8,
});
simulate("trial/b.vol", { ...small, patient: "X52", date: "2024-03-01", "ez-area": 6 });
simulate("trial/c.vol", { ...small, patient: "X17", seed: 2, eye: "OS" });

function manifest(name, ...lines) {
  writeFileSync(inScratch(name), lines.join("\n"));
  return inScratch(name);
}

test("a manifest gives patients, visits and each eye's axial length to rows, study and rates", () => {
  const table = manifest(
    "trial/visits.csv",
    "path,patient,eye,visit,axial_length_mm,arm",
    "a.vol,RP10,OD,Baseline,,sham",
    "b.vol,RP10,OD,Month 12,,sham",
    "c.vol,RP2,OS,Baseline,26,treated",
  );
  const study = inScratch("trial.ezmap");
  const rows = ezmap("analyze", "--manifest", table, ...fromFile, "--study", study);
  const listed = [
    ["RP10", "Baseline", "sham"],
    ["RP10", "Month 12", "sham"],
    ["RP2", "Baseline", "treated"],
  ];
  assert.deepEqual(pick(rows, "patient", "visit", "arm"), listed);
  assertNear(rows[0].ez_area_mm2, 8, 0.05);
  const [alone] = ezmap("analyze", rows[2].source, ...fromFile, "--axial-length", "26");
  assert.equal(rows[2].ez_area_mm2, alone.ez_area_mm2);
  assert.deepEqual(ezmap("analyze", inScratch("trial"), "--manifest", table, ...fromFile), rows);

  const keys = ["patient", "visit", "arm", "ez_area_mm2"];
  assert.deepEqual(
    pick(ezmap("study", study), ...keys),
    pick([rows[2], rows[0], rows[1]], ...keys),
  );
  const eye = ezmap("progress", study).find(({ id }) => id === "RP10 OD");
  assertNear(eye.slope_per_year, -2, 0.1);
  assert.deepEqual(eye.gradings, ["Simulated truth"]);
});

test("a manifest's missing scan fails alone, and a table that cannot be read stops everything", () => {
  const table = manifest("gaps.csv", "path,patient", "trial/a.vol,RP1", "trial/gone.vol,RP2");
  const csv = inScratch("gaps.results.csv");
  const { status, stdout } = run(
    "analyze",
    "--manifest",
    table,
    ...fromFile,
    "--json",
    "--csv",
    csv,
  );
  assert.equal(status, 1);
  assert.deepEqual(pick(readCsv(csv), "patient").flat(), ["RP1", "RP2"]);
  const [found, missing, ...others] = jsonLines(stdout);
  assert.equal(found.patient, "RP1");
  assert.match(missing.error, /no such file/);
  assert.deepEqual(others, []);
  assert.equal(run("analyze", "--manifest", table, "--csv", table).status, 2);

  const refused = run("analyze", "--manifest", manifest("eyes.csv", "path,eye", "trial/a.vol,1"));
  assert.deepEqual([refused.status, refused.stdout], [1, ""]);
  assert.match(refused.stderr, /eyes.csv: Row 2: the eye is "1"/);
  assert.equal(run("analyze").status, 2);
});

test("a row for one batch's file does not name another batch's of the same name", () => {
  mkdirSync(inScratch("batch"));
  copyFileSync(inScratch("trial/b.vol"), inScratch("batch/a.vol"));
  const patientInBatch = (...rows) => {
    const table = manifest("batches.csv", "path,patient", ...rows);
    const words = ["analyze", "a.vol", "--manifest", table, ...fromFile, "--json"];
    return JSON.parse(spawnSync(command, words, { cwd: inScratch("batch") }).stdout).patient;
  };
  assert.match(patientInBatch("trial/a.vol,RP1"), /^P-/);
  assert.equal(patientInBatch("trial/a.vol,RP1", "batch/a.vol,RP2"), "RP2");
  assert.equal(patientInBatch("D:\\oct\\batch\\a.vol,RP3"), "RP3");
});

test("a scan under two names counts once, and is refused as two patients' scan", () => {
  const copy = inScratch("copy.vol");
  copyFileSync(first, copy);
  const [csv, study] = ["once.csv", "once.ezmap"].map(inScratch);
  const { status, stderr } = run("analyze", first, copy, "--csv", csv, "--study", study);
  assert.equal(status, 0);
  assert.match(stderr, /copy.vol: It is the same scan as .*a.vol/);
  assert.deepEqual(pick(readCsv(csv), "source"), [[first]]);
  assert.equal(ezmap("study", study, "--all-gradings").length, 1);

  const table = manifest("twice.csv", "path,patient", `${first},RP1`, `${copy},RP2`);
  assert.equal(run("analyze", "--manifest", table, ...fromFile, "--csv", csv).status, 1);
  const [, refused] = readCsv(csv);
  assert.deepEqual([refused.patient, refused.ez_area_mm2], ["RP2", ""]);
  assert.match(refused.error, /another patient.*a.vol/);
});

test("a patient has one name in rows, reports and study, and next year's batch joins it", () => {
  const visit = (year, options) =>
    simulate(`${year}.vol`, {
      ...small,
      patient: "4711815",
      date: `${year}-03-01`,
      "ez-area": 2030 - year,
      ...options,
    });
  const [earlier, later, out] = ["earlier.ezmap", "later.ezmap", "reports"].map(inScratch);
  const rows = ezmap(
    "analyze",
    visit(2021),
    visit(2022),
    ...fromFile,
    "--study",
    earlier,
    "--out",
    out,
  );
  const name = rows[0].patient;
  assert.match(name, /^P-\w{6}$/);
  assert.equal(rows[1].patient, name);
  assert.ok(readFileSync(join(out, "2022.report.html"), "utf8").includes(name));

  // The second is another eye's, filed under this patient.
  ezmap(
    "analyze",
    visit(2023),
    visit(2024, { seed: 9, "ez-area": 12 }),
    ...fromFile,
    "--study",
    later,
  );
  const both = inScratch("both.ezmap");
  assert.deepEqual(
    pick(ezmap("study", later, earlier, "--save", both), "patient").flat(),
    Array(4).fill(name),
  );
  const [eye, summary] = ezmap("progress", both);
  assertNear(eye.slope_per_year, -1, 0.05);
  assert.match(summary.left_out[0].reason, /another eye/);
});
