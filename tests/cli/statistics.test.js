import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { dataPath, ezmap, jsonLines, needs, run, scratch, simulate } from "./support/command.js";
import { assertNear } from "./support/results.js";

function table(name, text) {
  writeFileSync(join(scratch, name), text);
  return join(scratch, name);
}

/** The message of a run that must fail as bad input. */
function refusal(...words) {
  const { status, stdout } = run(...words, "--json");
  assert.equal(status, 1);
  return jsonLines(stdout)[0].error;
}

const areas = table(
  "areas.csv",
  "patient,<b>model_mm2,reader_mm2\nA,0,0\nA,2.5,2\nB,4,3\nB,9.5,8\nC,NA,5\nC,≥ 40,41\n",
);
const pair = ["--a", "<b>model_mm2", "--b", "reader_mm2"];

for (const [file, a, b] of [
  ["xlrp_os_metrics.csv", "g1_ez_area_mm2", "g2_ez_area_mm2"],
  ["xlrp_os_metrics.xlsx", "Grader 1 / EZ area", "Grader 2 / EZ area"],
]) {
  test(`agree gives the reference values from ${file}`, needs("tables"), () => {
    const [result] = ezmap("agree", dataPath(`tables/${file}`), "--a", a, "--b", b);
    const expected = {
      n: 342,
      bias: -0.890146,
      sd: 0.921728,
      cor: 1.806587,
      mae: 0.91746,
      pearson_r: 0.995017,
      slope: 0.890385,
      intercept: -0.299586,
      icc: 0.978812,
    };
    for (const [key, value] of Object.entries(expected)) assertNear(result[key], value);
    assertNear(result.t, -17.8596, 5e-5);
    assertNear(result.slope_ci[0], 0.880867);
    assert.equal(
      result.size_groups.reduce((sum, group) => sum + group.n, 0),
      342,
    );
  });
}

test("progress gives the reference values, a line an eye", needs("tables"), () => {
  const columns = ["--id", "patient,eye", "--time", "followup_yr", "--value", "g1_ez_area_mm2"];
  const lines = ezmap("progress", dataPath("tables/xlrp_os_metrics.csv"), ...columns);
  const summary = lines.pop();
  assert.deepEqual([summary.summary, summary.eyes, lines[0].id], [true, 66, "P01 OD"]);
  assertNear(summary.mean_slope_per_year, -0.68731);
  assertNear(lines[0].slope_per_year, -0.777805);
  assertNear(lines[0].percent_per_year, -3.37731, 5e-6);
});

test("agree names the rows that it leaves out, and allows for repeated patients", () => {
  const [result] = ezmap("agree", areas, ...pair);
  assert.deepEqual([result.n, result.bias, result.unit], [4, 0.75, "mm²"]);
  assert.deepEqual(
    result.left_out.map((row) => row.name),
    ["row 6", "row 7"],
  );
  assert.equal(ezmap("agree", areas, ...pair, "--include-lower-bounds")[0].n, 5);
  const [byPatient] = ezmap("agree", areas, ...pair, "--id", "patient");
  assert.ok(byPatient.bias_ci[1] > result.bias_ci[1]);
  assert.match(run("agree", areas, ...pair).stdout, /is 0\.750 mm² on average over 4 pairs/);
});

test("agree --out writes a report and labelled plots, in which a column's name stays text", () => {
  const out = join(scratch, "figures");
  ezmap("agree", areas, ...pair, "--out", out);
  const files = ["bland-altman.svg", "csv", "report.html", "scatter.svg"];
  assert.deepEqual(
    readdirSync(out),
    files.map((name) => `agreement.${name}`),
  );
  const [plot, pairs, report] = files.map((name) =>
    readFileSync(join(out, `agreement.${name}`), "utf8"),
  );
  assert.match(plot, /&#60;b&#62;model − reader \(mm²\)/);
  assert.match(plot, /Zero has no place on a log axis: 1 point/);
  assert.equal(plot.match(/<circle/g).length, 3);
  assert.equal(pairs.trim().split("\n").length, 5);
  assert.doesNotMatch(report, /<b>|\bnan\b|\binf\b/i);
});

test("what cannot be analysed is said in a sentence", () => {
  assert.match(
    refusal("agree", areas, "--a", "raeder_mm2", "--b", "reader_mm2"),
    /Did you mean "reader_mm2"/,
  );
  const ab = ["--a", "a", "--b", "b"];
  assert.match(refusal("agree", table("one.csv", "a,b\n1,2\n"), ...ab), /at least two pairs/);
  assert.match(refusal("agree", join(scratch, "absent.csv"), ...ab), /\w/);
  const [constant] = ezmap("agree", table("constant.csv", "a,b\n1,2\n3,2\n4,2\n"), ...ab);
  assert.equal(constant.pearson_r, null);
  assert.match(constant.notes[0], /b is the same throughout/);
  assert.equal(run("agree", areas, "--a", "reader_mm2").status, 2);
});

test("progress asks about an ambiguous date, and takes the answer", () => {
  const visits = table("visits.csv", "id;date;area (mm²)\nA;01/02/2020;10,5\nA;01/08/2020;9,5\n");
  const words = ["progress", visits, "--id", "id", "--time", "date", "--value", "area"];
  assert.match(refusal(...words), /"01\/02\/2020" in row 2.*--dates day-first/);
  assertNear(ezmap(...words, "--dates", "day-first")[0].slope_per_year, -365.25 / 182);
  assertNear(ezmap(...words, "--dates", "month-first")[0].slope_per_year, -365.25 / 6);
});

test("progress never fits one line through both eyes, and judges change by the noise band", () => {
  const eyes = table(
    "eyes.tsv",
    "id\teye\tyears\tarea_mm2\nA\tOD\t0\t9\nA\tOS\t0\t4\nA\tOD\t2\t4\nA\tOS\t2\t3.8\n",
  );
  const words = ["progress", eyes, "--time", "years", "--value", "area_mm2", "--id"];
  assert.match(refusal(...words, "id"), /both eyes/);
  const changes = (...more) => ezmap(...words, "id,eye", ...more).map((line) => line.change);
  assert.deepEqual(changes(), ["loss", "within_noise", undefined]);
  assert.deepEqual(changes("--noise", "0.02"), ["loss", "loss", undefined]);
});

test("graders' rows and a time without a unit are asked about, and Agreement pairs the rows", () => {
  const long = table(
    "long.csv",
    "id,time,grader,area\nP1,0,A,8\nP1,0,B,9\nP1,6,A,7.5\nP1,6,B,8\nP1,12,A,7\nP1,12,B,7\n",
  );
  const words = ["progress", long, "--id", "id", "--time", "time", "--value", "area"];
  assert.match(refusal(...words), /--time-unit/);
  words.push("--time-unit", "months");
  assert.match(refusal(...words), /--where "grader=A".*--pool "grader"/);
  assertNear(ezmap(...words, "--where", "grader=B")[0].slope_per_year, -2);
  assertNear(ezmap(...words, "--pool", "grader")[0].slope_per_year, -1.5);
  const [{ n, bias }] = ezmap("agree", long, "--a", "B", "--b", "A");
  assert.deepEqual([n, bias], [3, 0.5]);
  assert.match(refusal("agree", long, "--a", "B", "--b", "C"), /It holds A, B\./);
  assert.match(run("agree", long, "--a", "B", "--b", "A").stdout, /id names 1 patient/);
  assert.match(run(...words, "--id", "grader").stdout, /of 1 patient \(id\)/);
});

test("the tables that 0.2.0 misread give their right answers", needs("cases"), () => {
  const path = (name) => dataPath(`cases/tables/${name}.csv`);
  for (const [name, id, time, more, expected] of [
    ["numeric-ids", "MRN,Eye", "Date", [], [-1, -0.3]],
    ["coded-eyes", "Patient,Eye", "Date", [], [-1, -0.2]],
    ["long-format", "Patient,Eye", "Date", ["--where", "Grader=B"], [-1]],
    ["time-without-unit", "Patient", "Time", ["--time-unit", "months"], [-1, -0.86]],
    ["named-visits", "Patient", "Visit", [], [-1, -0.9]],
    ["odd-ids", "Patient,Eye", "Date", [], [-1, -1, -1, -1, -0.5]],
  ]) {
    const eyes = ezmap(
      "progress",
      path(name),
      "--id",
      id,
      "--time",
      time,
      "--value",
      "EZ area",
      ...more,
    ).slice(0, -1);
    assert.deepEqual(
      eyes.map((eye) => Number(eye.slope_per_year.toFixed(2))),
      expected,
      name,
    );
  }
  const widths = ["--a", "Model width", "--b", "Reader width", "--unit", "um"];
  assertNear(ezmap("agree", path("mixed-units"), ...widths)[0].bias, 37.5);
});

test("a study file's gradings are compared, and its eyes followed", () => {
  const small = { bscans: 13, width: 256, "width-mm": 5, "span-mm": 3.6, patient: "A-17" };
  const scans = [
    simulate("first.vol", { ...small, date: "2020-01-01", "ez-area": 5 }),
    simulate("later.vol", { ...small, date: "2024-01-01", "ez-area": 3, "shift-x": 0.2 }),
  ];
  const [truth, model, both] = ["truth", "model", "both"].map((name) =>
    join(scratch, `${name}.ezmap`),
  );
  const areasOf = (...words) =>
    ezmap("analyze", ...scans, ...words).map((scan) => scan.ez_area_mm2);
  const exact = areasOf("--method", "file", "--study", truth, "--with-images");
  const found = areasOf("--study", model);
  assertNear(ezmap("progress", truth)[0].slope_per_year, (exact[1] - exact[0]) / 4, 0.002);

  ezmap("study", truth, model, "--save", both);
  const [result] = ezmap("agree", both, "--a", "Automatic", "--b", "Simulated truth");
  assertNear(result.bias, (found[0] - exact[0] + found[1] - exact[1]) / 2);
  assert.ok(result.dice.mean > 0.8);
  assert.match(
    refusal("agree", both, "--a", "Automatic", "--b", "Anna"),
    /gradings are "Simulated/,
  );
});
