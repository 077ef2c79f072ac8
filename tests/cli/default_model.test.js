// The default method's accuracy. The bounds are the goals in its card.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  dataPath,
  ezmap,
  needs,
  needsRpVolume,
  run,
  scratch,
  simulate,
} from "./support/command.js";

function validate(part, ...words) {
  const figures = ezmap("validate", "--data", dataPath("."), "--part", part, ...words);
  return (start) => {
    const found = figures.find(({ figure }) => figure.startsWith(start));
    assert.ok(found, `no figure starts with "${start}"`);
    return found.value;
  };
}

test("the real RP eye agrees with its expert, however it is imaged", needsRpVolume, () => {
  const sheet = join(scratch, "worst.html");
  const figure = validate("rp-volume", "--sheet", sheet);
  assert.ok(figure("EZ Dice") >= 0.94, `Dice ${figure("EZ Dice")}`);
  assert.ok(figure("mean line error") <= 2.8, `${figure("mean line error")} µm`);
  assert.ok(figure("cost") <= 0.3);
  for (const [name, percent] of [
    ["Maximum width", 4],
    ["Horizontal width", 4],
    ["Outer-segment volume", 7],
  ]) {
    const error = figure(`${name}, against`);
    assert.ok(Math.abs(error) <= percent, `${name}: ${error} %`);
    assert.equal(figure(`${name}: interval holds`), 100, name);
  }
  const sizes = ["512 x 496", "1024 x 496", "1536 x 496", "768 x 984", "768 x 320", "768 x 240"];
  const changes = ["mirrored", "tilted", "with noise", "with white wedges"];
  for (const change of [...changes, ...sizes.map((size) => `resampled to ${size}`)]) {
    assert.ok(Math.abs(figure(change)) <= 3, `${change}: ${figure(change)} %`);
  }
  // The card says that this goal is missed. The bound keeps it from getting worse.
  assert.ok(Math.abs(figure("darkened")) <= 6.5, `darkened: ${figure("darkened")} %`);
  assert.match(readFileSync(sheet, "utf8"), /data:image\/png.*rp-volume, B-scan \d+/s);
});

test("advanced eyes get no EZ where there is none", needs("inherited-disease"), () => {
  const figure = validate("inherited-disease");
  for (const eye of ["thin-onl", "thin-onl at half", "large-island", "large-island at half"]) {
    for (const name of [`${eye}: false EZ`, `${eye}: missed EZ`]) {
      assert.ok(figure(name) <= 0.3, `${name}: ${figure(name)} mm²`);
    }
  }
});

test("a healthy volume has EZ throughout, and no idle warning", needs("structure-function"), () => {
  const [eye] = ezmap("analyze", dataPath("structure-function/healthy/oct"));
  const scannedMm2 = (eye.width * eye.um_across * eye.bscans * eye.um_between) / 1e6;
  assert.ok(eye.ez_area_mm2 > 0.99 * scannedMm2, `${eye.ez_area_mm2} of ${scannedMm2} mm²`);
  assert.deepEqual(eye.flags, ["ez_reaches_edge"]);
});

test(
  "clinic scans of patients outside training keep their EZ and BM",
  needs("clinic-bscans"),
  () => {
    const figure = validate("clinic");
    assert.ok(figure("with EZ found") >= 95, `${figure("with EZ found")} %`);
    assert.ok(figure("columns with BM") >= 97);
    assert.equal(figure("refused as they are"), 0);
    assert.equal(figure("refused when upside down"), 100);
  },
);

for (const [name, options] of [
  ["a small island", { "ez-area": 0.5, "span-mm": 1.5 }],
  ["an island under oedema", { "ez-area": 4, "span-mm": 3.6, oedema: 1 }],
  ["a weak scan with blinks", { "ez-area": 4, "span-mm": 3.6, signal: 0.3, blinks: 2 }],
]) {
  test(`${name} is measured to 5 %, and its interval holds the truth`, () => {
    const path = simulate("eye.vol", { seed: 41, ...options });
    const [truth] = ezmap("analyze", path, "--method", "file");
    const [found] = ezmap("analyze", path);
    const [area, expected] = [found.ez_area_mm2, truth.ez_area_mm2];
    assert.ok(Math.abs(area / expected - 1) < 0.05, `${area} for ${expected}`);
    assert.ok(found.ez_area_low_mm2 <= expected && expected <= found.ez_area_high_mm2);
    assert.equal(found.ungradable_area_mm2 > 0.5, "blinks" in options);
  });
}

test("the real RP eye is kept out of tuning", () => {
  const { status, stderr } = run(
    "validate",
    "--data",
    ".",
    "--split",
    "tune",
    "--part",
    "rp-volume",
  );
  assert.equal(status, 2);
  assert.match(stderr, /--split test/);
});
