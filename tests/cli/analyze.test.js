import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  dataPath,
  ezmap,
  filesIn,
  jsonLines,
  needs,
  needsRpVolume,
  rpVolume,
  run,
  scratch,
  simulate,
} from "./support/command.js";
import { assertNear, readCsv, readNpy } from "./support/results.js";

const expertXml = join(rpVolume, "0005E7E0.xml");
const eye = simulate("Marta Hollis.vol", { eye: "OS", patient: "MRN-4471", date: "2021-03-04" });

test("info says what a file holds", () => {
  const [info] = ezmap("info", eye);
  const { source, format, date, bscans, width, height, scale_origin, flags } = info;
  assert.deepEqual(
    [source, format, info.eye, date, bscans, width, height, scale_origin, flags],
    [eye, "heidelberg-vol", "OS", "2021-03-04", 25, 512, 496, "read", ["simulated"]],
  );
  assertNear(info.um_across, 8700 / 512, 1e-6);
  assertNear(info.um_between, 300, 1e-6);
  assert.match(run("info", eye).stdout, /Left eye \(OS\), 2021-03-04.*simulated eye/s);
});

test("JSON, CSV and the written files agree, and only `source` names the patient", () => {
  const out = join(scratch, "new/out");
  const csv = join(scratch, "one.csv");
  const [result] = ezmap("analyze", eye, "--out", out, "--csv", csv);
  assertNear(result.ez_area_mm2, 6, 0.9);
  assert.ok(result.ez_area_low_mm2 < result.ez_area_mm2);
  assert.ok(result.ez_area_high_mm2 > result.ez_area_mm2);
  assert.match(result.model, / [0-9a-f]{8,}$/);
  assert.ok(run("--version").stdout.includes(result.model));

  const [row] = readCsv(csv);
  for (const [key, value] of Object.entries(result)) {
    if (typeof value === "number") assert.equal(Number(row[key]), value, key);
    else assert.equal(row[key], [value ?? ""].flat().join(";"), key);
  }

  const endings = ["ez.npy", "lines.npy", "map.png", "report.html", "report.pdf"];
  assert.deepEqual(
    readdirSync(out).sort(),
    endings.map((ending) => `Marta Hollis.${ending}`),
  );
  const map = readNpy(join(out, "Marta Hollis.ez.npy"));
  assert.deepEqual(map.shape, [25, 512]);
  const present = map.values.filter((state) => state === 1).length;
  assertNear((present * result.um_across * result.um_between) / 1e6, result.ez_area_mm2, 1e-6);
  assert.deepEqual(readNpy(join(out, "Marta Hollis.lines.npy")).shape, [25, 5, 512]);
  for (const path of filesIn(out)) assert.doesNotMatch(readFileSync(path, "latin1"), /Hollis|MRN-/);
  const report = readFileSync(join(out, "Marta Hollis.report.html"), "utf8");
  assert.ok(report.includes(`${result.ez_area_mm2.toFixed(2)} mm²`));
  assert.ok(report.includes(result.model));
});

test(
  "the real export gives the expert's numbers, and names the XML without images",
  needsRpVolume,
  () => {
    const [expert] = ezmap("analyze", expertXml, "--method", "file");
    assertNear(expert.ez_area_mm2, 24.63, 0.005);
    assertNear(expert.os_volume_mm3, 0.525, 0.01);
    assertNear(expert.os_thickness_um, 21.3, 0.4);
    assertNear(expert.ez_max_width_um, 6360, 60);
    assertNear(expert.etdrs_inner_nasal_retinal_thickness_um, 335, 3);
    assert.deepEqual([expert.method, expert.model, expert.flags], ["file", null, []]);

    const whole = run("analyze", rpVolume, "--method", "file", "--json");
    assert.equal(whole.status, 1);
    const [found, failure] = jsonLines(whole.stdout);
    assert.deepEqual(found, expert);
    assert.match(failure.source, /0D234280\.xml$/);
  },
);

test("images without a scale give no length or area", needs("clinic-bscans"), () => {
  const images = readdirSync(dataPath("clinic-bscans"), { recursive: true })
    .filter((name) => /NORMAL-.*jpeg$/.test(name))
    .slice(0, 2)
    .map((name) => join(dataPath("clinic-bscans"), name));
  const results = ezmap("analyze", ...images, "--each-image");
  assert.equal(results.length, 2);
  for (const result of results) {
    assert.deepEqual([result.ez_area_mm2, result.ez_max_width_um], [null, null]);
    assert.ok(result.flags.includes("scale_unknown"));
  }
  const [scaled] = ezmap("analyze", images[0], "--scale", "11.6,3.87");
  assert.equal(scaled.ez_area_mm2, null);
  assert.ok(scaled.ez_max_width_um > 1000);
});

test("wrong usage ends with status 2 and its cause, before any work", () => {
  const other = simulate("other.vol", { bscans: 3, eye: "OD" });
  const size = statSync(other).size;
  for (const [words, cause] of [
    [[], /COMMANDS/],
    [["analyse", eye], /analyse/],
    [["analyze"], /files or folders/],
    [["analyze", eye, "--method", "best"], /best/],
    [["analyze", eye, "--scale", "11.3"], /ACROSS,DEEP/],
    [["analyze", eye, "--scale", "0.0113,0.0039"], /µm/],
    [["analyze", eye, "--axial-length", "nan"], /axial length/],
    [["analyze", eye, "--axial-length", "24", "--scale", "11,4"], /one or the other/],
    [["analyze", eye, other, "--axial-length", "24"], /one eye/],
    [["analyze", "--csv", other, eye], /overwrite/],
    [["simulate", "--out", other, "--bscans", "0"], /B-scans/],
    [["simulate", "--out", other, "--date", "2021-02-30"], /date/],
  ]) {
    const { status, stdout, stderr } = run(...words);
    assert.deepEqual([status, stdout], [2, ""], words.join(" "));
    assert.match(stderr, cause);
  }
  assert.equal(statSync(other).size, size);
});

test("an output that cannot be written is said before any work", () => {
  const { status, stdout, stderr } = run("analyze", eye, "--csv", join(scratch, "none/a.csv"));
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /a\.csv cannot be written/);
});

test("simulate never replaces a study file", () => {
  const study = join(scratch, "kept.ezmap");
  ezmap("analyze", eye, "--method", "file", "--study", study);
  const before = readFileSync(study);
  assert.equal(run("simulate", "--out", study).status, 2);
  assert.deepEqual(readFileSync(study), before);
});

test("simulate never replaces a real scan", needsRpVolume, () => {
  mkdirSync(join(scratch, "real"));
  const image = filesIn(rpVolume).find((path) => path.endsWith(".tif"));
  const copy = join(scratch, "real/scan.tif");
  copyFileSync(image, copy);
  assert.equal(run("simulate", "--out", copy).status, 2);
  assert.deepEqual(readFileSync(copy), readFileSync(image));
});

test("every command's help has examples", () => {
  for (const words of [[], ["info"], ["analyze"], ["simulate"], ["serve"]]) {
    const { status, stdout } = run(...words, "--help");
    assert.equal(status, 0);
    assert.match(stdout, new RegExp(`EXAMPLES:\\s+ezmap ${words.join("")}`));
  }
});
