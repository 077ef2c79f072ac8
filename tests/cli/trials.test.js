import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { dataPath, ezmap, needs, run, scratch, simulate } from "./support/command.js";
import { assertNear, readCsv } from "./support/results.js";

// Twelve patients, whose treated eye loses 0.3 mm² a year less than its fellow.
const trial = join(scratch, "trial.csv");
const rows = Array.from({ length: 96 }, (_, row) => {
  const [patient, eye, visit] = [row >> 3, (row >> 2) % 2, row % 4];
  const treated = (patient + eye) % 2;
  const rate = 0.3 * treated - 0.8 + 0.2 * Math.sin(patient) + 0.1 * Math.sin(5 * (row >> 2));
  const area = 9 + patient + Math.cos(3 * (row >> 2)) + rate * visit + 0.1 * Math.sin(row * row);
  const cells = [100 + patient, eye + 1, treated ? '+ "µ"' : "Sham", `Month ${12 * visit}`];
  return [...cells, area.toFixed(3), (area + 0.1 * Math.sin(patient + row)).toFixed(3)].join("\t");
});
writeFileSync(trial, ["MRN\tEye\tArm\tVisit\tArea (mm²)\tAgain (mm²)", ...rows].join("\n"));
const columns = ["--id", "MRN,Eye", "--time", "Visit", "--value", "Area"];

test("progress --mixed gives lme4's rate for the X-linked table", needs("tables"), () => {
  const named = ["--id", "patient,eye", "--time", "followup_yr", "--value", "g1_ez_area_mm2"];
  const { mixed } = ezmap(
    "progress",
    dataPath("tables/xlrp_os_metrics.csv"),
    ...named,
    "--mixed",
  ).pop();
  assertNear(mixed.slope_per_year, -0.637936, 2e-6);
  assertNear(mixed.slope_se, 0.11552, 1e-5);
  assertNear(mixed.variances.patient.slope, 0.4095, 1e-4);
  assertNear(mixed.variances.eye.correlation, -1);
  assert.match(mixed.notes[0], /singular: between a patient's eyes/);
});

test("progress --group compares treated and fellow eyes, and saves what Excel can read", () => {
  const out = join(scratch, "groups");
  const { mixed } = ezmap("progress", trial, ...columns, "--group", "Arm", "--out", out).pop();
  const [difference] = mixed.differences;
  assert.deepEqual([mixed.patients, mixed.eyes, difference.against], [12, 24, "Sham"]);
  assert.ok(difference.slope_per_year_ci[0] < 0.3 && difference.slope_per_year_ci[1] > 0.3);
  assert.ok(difference.slope_per_year_ci[0] > 0.1);
  const files = [
    "cohort.svg",
    "csv",
    "mixed.svg",
    "normal-quantiles.svg",
    "report.html",
    "residuals.svg",
    "values.csv",
  ];
  assert.deepEqual(
    readdirSync(out),
    files.map((name) => `progress.${name}`),
  );
  assert.match(readFileSync(join(out, "progress.csv"), "utf8"), /^\uFEFFid,/);
  assert.equal(readCsv(join(out, "progress.values.csv")).length, 96);
});

test("plan sets measures side by side, and refuses a plan that makes no sense", () => {
  const plan = (...more) =>
    ezmap("plan", trial, ...columns, "--group", "Arm", "--slowing", "25", ...more);
  const measures = plan("--value", "Again", "--transform", "none", "--transform", "log");
  assert.deepEqual(
    measures.map(({ quantity, mixed }) => `${quantity} ${mixed.transform}`),
    ["Area none", "Area log", "Again none", "Again log"],
  );
  const { patients, curves } = measures[0];
  assert.ok(patients.fellow_eye < patients.both_eyes && patients.both_eyes < patients.one_eye);
  assert.deepEqual(curves.one_eye[3], [25, patients.one_eye]);
  assert.ok(plan("--drop-out", "30")[0].patients.one_eye > patients.one_eye);
  assert.equal(run("plan", trial, ...columns, "--power", "0.8").status, 2);
  assert.equal(run("plan", trial, ...columns, "--visits", "0,six").status, 2);
});

const hasR = spawnSync("Rscript", ["-e", "library(lmerTest)"]).status === 0;

test("each report's R lines give its numbers", { skip: !hasR && "needs R with lmerTest" }, () => {
  const check = (words, numbersOf) => {
    const out = join(scratch, words[0]);
    const result = ezmap(words[0], trial, ...words.slice(1), "--out", out).pop();
    const report = readdirSync(out).find((name) => name.endsWith(".html"));
    const [, lines] = readFileSync(join(out, report), "utf8").match(/<pre>(.*)<\/pre>/s);
    const input = lines.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
    const { stdout, stderr } = spawnSync("Rscript", ["-"], { input, cwd: out, encoding: "utf8" });
    const printed = stdout.split(/\s+/).map(Number);
    for (const number of numbersOf(result).flat()) {
      const isPrinted = printed.some((each) => Math.abs(each / number - 1) < 1e-3);
      assert.ok(isPrinted, `${number} is not in ${stdout}${stderr}`);
    }
  };
  check(
    ["progress", ...columns, "--group", "Arm", "--transform", "sqrt"],
    ({ mixed, ...means }) => [
      means.mean_slope_per_year_ci,
      means.mean_percent_per_year_ci,
      ...[...mixed.groups, ...mixed.differences].map((each) => each.slope_per_year_ci),
    ],
  );
  check(["plan", ...columns, "--slowing", "10", "--drop-out", "20"], ({ patients }) =>
    Object.values(patients),
  );
  check(["agree", "--a", "Area", "--b", "Again", "--id", "MRN", "--percent"], (result) =>
    ["icc", "slope", "bias_ci", "lower_limit_ci", "upper_limit_ci"].map((key) => result[key]),
  );
});

test("a study's arms come from its manifest, and its measures stand side by side", () => {
  const areas = { P1: [6, 5.3, 4], P2: [5, 4.1, 3.4], P3: [7, 6.8, 6.1], P4: [4, 3.5, 3.4] };
  const small = { bscans: 13, width: 256, "width-mm": 5, "span-mm": 3.6 };
  const lines = Object.entries(areas).flatMap(([patient, sizes], seed) =>
    sizes.map((size, year) => {
      const visit = { ...small, patient, seed, date: `202${year}-01-01`, "ez-area": size };
      return `${simulate(`${patient}-${year}.vol`, visit)},${seed < 2 ? "Sham" : "Drug"}`;
    }),
  );
  const [manifest, study] = ["arms.csv", "arms.ezmap"].map((name) => join(scratch, name));
  writeFileSync(manifest, ["path,arm", ...lines].join("\n"));
  ezmap("analyze", "--manifest", manifest, "--method", "file", "--study", study);
  const { mixed } = ezmap("progress", study, "--group", "arm").pop();
  assertNear(mixed.differences[0].slope_per_year, 0.525, 0.02);
  const [area, width] = ezmap(
    "plan",
    study,
    "--value",
    "ez_area_mm2",
    "--value",
    "ez_max_width_um",
  );
  assert.deepEqual(area.mixed.groups, mixed.groups);
  assert.equal(width.mixed.unit, "µm");
});
