// docs/reading-centre.md from end to end. tests/unit/session has the finer points.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ezmap, run, scratch } from "../cli/support/command.js";
import { assertNear, readCsv, unzip } from "../cli/support/results.js";
import { startApp } from "./support/app.js";
import { clickAll, saved, saveStudy, screenText, sees } from "./support/grading.js";

const at = (name) => join(scratch, name);
const visits = ["Baseline", "Month 12", "Month 24"];
const tiny = { bscans: 9, width: 192, height: 256, "width-mm": 4.5, "span-mm": 3.6 };
const cheaply = {
  options: "#workers=1",
  // Drawing without a graphics card would take most of the time.
  context: { deviceScaleFactor: 0.5 },
  // Saving takes long enough for a browser with a picker to want a second click.
  prepare: (page) => page.addInitScript(() => (window.showSaveFilePicker = undefined)),
};

/** The last patient misses the last visit. */
function simulateTrial() {
  const scans = [];
  for (let seed = 1; seed <= 12; seed++) {
    for (const [year, visit] of visits.slice(0, seed === 12 ? 2 : 3).entries()) {
      const path = at(`Mustermann-${seed}-${year}.vol`);
      const area = (2.5 + seed / 4) * 0.8 ** year;
      const options = { ...tiny, seed, "ez-area": area, date: `${2031 + year}-03-1${seed % 10}` };
      const words = Object.entries(options).flatMap(([key, value]) => [`--${key}`, `${value}`]);
      const [truth] = ezmap("simulate", "--out", path, ...words);
      scans.push({ path, patient: `RP-${seed}`, visit, truth });
    }
  }
  const rows = scans.map(({ path, patient, visit }) => [path, patient, visit].join());
  writeFileSync(at("visits.csv"), ["path,patient,visit", ...rows].join("\n"));
  const whole = ["--with-images", "--with-identities"];
  ezmap("analyze", "--manifest", at("visits.csv"), "--study", at("scans.ezmap"), ...whole);
  return scans;
}

async function answer(app, field, text) {
  await app.type(field, text);
  await app.press("Enter");
}

/** In a profile of the reader's own. `erased` scans lose the EZ of their foveal B-scan. */
async function read(t, centre, reader, erased) {
  await centre.click("Masked package…");
  await centre.type("For reader", reader);
  const sent = await saved(centre, "Save the package");
  const app = await startApp(t, cheaply);
  await app.open(sent.path);
  for (let number = 1; number <= 37; number++) {
    await sees(app, `Scan ${number} of 37`);
    if (number <= erased) await app.press("Delete");
    if (number === 1) {
      assert.doesNotMatch(await app.text("body"), /RP-|203\d|mm²|Month|Baseline|Leave/);
      await app.screenshot("package");
    }
    await app.press("Control+Enter");
  }
  await sees(app, "has signed every scan");
  await app.screenshot("package-done");
  await clickAll(app, "Save the package…", "Include the images");
  const back = await saved(app, "Save the study");
  await app.page.context().close();
  return { sent: sent.buffer, back: back.path };
}

test("a masked, double-read trial is adjudicated, locked and handed over", async (t) => {
  const scans = simulateTrial();
  const app = await startApp(t, cheaply);
  await app.open(at("scans.ezmap"));
  await clickAll(app, "Reader", "Run a masked trial…");
  await app.type("Scans read twice (%)", "5");
  await app.choose("Readers start from", "The model's result");
  await app.screenshot("protocol");
  await app.click("Apply the protocol");
  await app.finished();
  await sees(app, "36 visits: 35 ungraded, 1 missing.");

  const packages = [await read(t, app, "Reader A", 0), await read(t, app, "Reader B", 2)];
  await app.open(packages.map(({ back }) => back));
  await sees(app, "36 visits: 33 final, 2 to adjudicate, 1 missing.");
  await app.click(/: To adjudicate$/);
  await app.screenshot("trial");

  await app.click("Adjudicate…");
  await answer(app, "Reader's name", "Reader C");
  for (const left of [2, 1]) {
    await sees(app, `${left} in the queue`);
    assert.match(await screenText(app), /readings differ by/);
    await app.screenshot("adjudication");
    await app.click("Make it final…");
    await answer(app, "Comment", "The band is there");
  }
  await clickAll(app, "Agreement", "Readers' quality");
  await sees(app, "2 of 35 went to adjudication");
  await app.screenshot("readers-quality");
  await clickAll(app, "Trial", "Lock…", "Lock");
  await sees(app, "Locked by Reader C");
  const transfer = unzip((await saved(app, "Save the transfer")).buffer);
  const locked = (await saveStudy(app, "Include the images")).path;

  assert.equal(run("study", locked, "--final", "--out", at("transfer")).status, 0);
  assert.deepEqual(readFileSync(at("transfer/SHA256SUMS")), transfer.SHA256SUMS);
  assert.equal(run("study", locked, at("transfer"), "--verify").status, 0);
  const rows = readCsv(at("transfer/final.csv"));
  const automatic = ezmap("study", at("scans.ezmap"));
  for (const [index, { patient, visit, truth }] of scans.entries()) {
    const row = rows[index];
    const said = [row.patient, row.visit, row.status, row.readers, row.locked];
    assert.deepEqual(said, [patient, visit, "final", "Reader A;Reader B", "yes"]);
    assertNear(Number(row.ez_area_mm2), truth.ez_area_mm2, 0.1 * truth.ez_area_mm2);
    assertNear(Number(row.ez_area_mm2), automatic[index].ez_area_mm2, 1e-9);
  }
  assert.equal(rows.filter((row) => row.reviewer === "Reader C").length, 2);
  assert.deepEqual([rows[35].status, rows[35].reason], ["missing", "No scan has arrived."]);

  const ids = rows.flatMap((row) => [row.scan_id, row.patient_id, row.date]).filter(Boolean);
  const words = ["Mustermann", '"SIM-', "Baseline", "Month ", '"year"', "ez_area", "Reader C"];
  for (const [index, other] of ["Reader B", "Reader A"].entries()) {
    const members = Object.entries(unzip(packages[index].sent));
    const bytes = Buffer.concat(members.flatMap(([name, content]) => [Buffer.from(name), content]));
    for (const secret of [...words, other, '"RP-', ...ids])
      assert.ok(!bytes.includes(secret), secret);
  }
});
