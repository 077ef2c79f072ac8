import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  dataPath,
  ezmap,
  jsonLines,
  needs,
  run,
  scratch,
  simulate,
  writeTrial,
} from "./support/command.js";
import { assertNear } from "./support/results.js";

const small = { bscans: 9, width: 256 };
const first = simulate("Mustermann.vol", { ...small, patient: "4711815" });
const second = simulate("other.vol", { ...small, seed: 2 });
const inScratch = (name) => join(scratch, name);

function studyOf(name, ...words) {
  const rows = ezmap("analyze", "--method", "file", "--study", inScratch(name), ...words);
  return { path: inScratch(name), rows };
}

test("a study gives the numbers that it was written with, and names nobody unless asked", () => {
  const { path, rows } = studyOf("plain.ezmap", first, "--scale", "20,4,500");
  const [row] = ezmap("study", path, "--with-identities");
  for (const key of ["ez_area_mm2", "os_volume_mm3", "um_across", "scale_origin", "flags"]) {
    assert.deepEqual(row[key], rows[0][key], key);
  }
  assert.doesNotMatch(JSON.stringify(row), /Mustermann|4711815/);
  assert.match(ezmap("study", path, "--history")[0].change, /Entered 20 µm across/);

  const named = studyOf("named.ezmap", first, "--with-identities").path;
  assert.doesNotMatch(JSON.stringify(ezmap("study", named)), /Mustermann|4711815/);
  assert.equal(ezmap("study", named, "--with-identities")[0].patient_number, "4711815");
});

test("studies merge by content, and their images can be analysed again", () => {
  const one = studyOf("one.ezmap", first, "--with-images").path;
  const both = studyOf("both.ezmap", first, second).path;
  const merged = inScratch("merged.ezmap");
  ezmap("study", one, both, "--save", merged, "--with-images");
  assert.equal(ezmap("study", merged, "--all-gradings").length, 2);
  assert.equal(ezmap("analyze", merged)[0].ez_area_mm2, ezmap("analyze", first)[0].ez_area_mm2);
  assert.match(run("analyze", both).stderr, /no images/);
});

test("a study is never overwritten, and a damaged one fails alone", () => {
  const { path } = studyOf("kept.ezmap", first);
  const bytes = readFileSync(path);
  assert.equal(run("analyze", second, "--study", path).status, 2);
  assert.equal(run("study", path, "--save", path).status, 2);
  assert.equal(run("study", path, "--csv", path).status, 2);
  assert.equal(run("analyze", second, "--csv", path).status, 2);
  assert.ok(readFileSync(path).equals(bytes));

  writeFileSync(inScratch("cut.ezmap"), bytes.subarray(0, 500));
  const { status, stdout } = run("study", inScratch("cut.ezmap"), path, "--json");
  assert.equal(status, 1);
  assert.match(jsonLines(stdout)[0].error, /damaged/);
  assert.ok(jsonLines(stdout)[1].ez_area_mm2 > 0);
});

test("where files disagree on the record there is none, in either order, until one is chosen", () => {
  const lines = studyOf("lines.ezmap", first);
  const model = inScratch("model.ezmap");
  ezmap("analyze", first, "--study", model);
  const { stdout, stderr } = run("study", lines.path, model, "--json");
  assert.equal(run("study", model, lines.path, "--json").stdout, stdout);
  const [row] = jsonLines(stdout);
  assert.deepEqual([row.ez_area_mm2, row.grading], [null, null]);
  assert.match(row.error, /disagree/);
  assert.match(stderr, new RegExp(`${row.patient} OD .*: There is no grading of record`));

  const chosen = inScratch("chosen.ezmap");
  const choice = ["--choose", "Simulated truth", "--reader", "Reader C"];
  assert.equal(run("study", lines.path, model, ...choice).status, 2);
  ezmap("study", lines.path, model, ...choice, "--save", chosen);
  for (const paths of [[chosen], [model, chosen], [chosen, lines.path, model]]) {
    assert.equal(ezmap("study", ...paths)[0].ez_area_mm2, lines.rows[0].ez_area_mm2);
  }
  const last = ezmap("study", chosen, "--history").at(-1);
  assert.deepEqual([last.reader, last.new_value], ["Reader C", "Simulated truth"]);
});

test("rates and agreement follow the study's plan and its gradings of record", () => {
  const trial = writeTrial(3);
  const visits = ezmap("study", trial);
  assert.deepEqual(
    visits.map((row) => [row.grading, row.status, row.of_record]),
    Array(3).fill(["Reader A", "signed", "yes"]),
  );
  const [eye, summary] = ezmap("progress", trial);
  assert.deepEqual([eye.visits, eye.gradings, summary.noise_band_mm], [2, ["Reader A"], 0.3]);
  assertNear(eye.slope_per_year, visits[2].ez_area_mm2 - visits[1].ez_area_mm2, 0.01);
  assert.match(summary.left_out[0].reason, /Poor fixation/);
  assert.equal(ezmap("progress", trial, "--noise", "0.1")[1].noise_band_mm, 0.1);

  const widths = ["--a", "Reader A", "--b", "Reader B", "--measure", "ez_max_width_um"];
  assert.deepEqual(ezmap("agree", trial), ezmap("agree", trial, ...widths));
  assert.equal(ezmap("agree", trial)[0].unit, "µm");
});

test("the last release's files give the numbers that they gave then", needs("released"), () => {
  const measured =
    /^(ez_(area|max_width|horizontal|vertical)_(mm2|um)|os_(thickness_um|volume_mm3)|etdrs_.*|patient|date|grading|.*_by)$/;
  const [example] = jsonLines(readFileSync(dataPath("released/reviewed.jsonl"), "utf8"));
  const keys = Object.keys(example).filter((key) => measured.test(key));
  const essence = (rows) => rows.map((row) => JSON.stringify(row, keys)).sort();
  for (const name of ["reader-a", "reader-b", "reviewed"]) {
    const path = dataPath(`released/${name}`);
    const then = jsonLines(readFileSync(`${path}.jsonl`, "utf8"));
    const saved = inScratch(`${name}.ezmap`);
    assert.deepEqual(
      essence(ezmap("study", `${path}.ezmap`, "--all-gradings", "--save", saved)),
      essence(then),
    );
    assert.deepEqual(
      essence(ezmap("study", saved, `${path}.ezmap`, "--all-gradings")),
      essence(then),
    );
  }
});
