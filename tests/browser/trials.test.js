import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ezmap, scratch } from "../cli/support/command.js";
import { assertNear } from "../cli/support/results.js";
import { startApp } from "./support/app.js";

test("a trial's table is asked about, modelled and planned from, in any script", async (t) => {
  const names = [..."一二三四五𠮷"].map((letter) => `被験者${letter}`);
  const rows = Array.from({ length: 72 }, (_, row) => {
    const [patient, eye, visit] = [Math.floor(row / 12), Math.floor(row / 6) % 2, (row >> 1) % 3];
    const rate = 0.4 * eye - 1 + 0.2 * Math.sin(patient + 4 * eye);
    const area = 9 + patient + eye * Math.cos(patient) + rate * visit + 0.1 * Math.sin(row * row);
    const arm = eye ? "Drug" : "Sham";
    return [names[patient], eye + 1, arm, 12 * visit, "AB"[row % 2], area.toFixed(2)].join(",");
  });
  const path = join(scratch, "trial.csv");
  writeFileSync(path, ["Patient,Eye,Arm,Time,Grader,EZ area (mm²)", ...rows].join("\n"));
  const words = [path, "--id", "Patient,Eye", "--time", "Time", "--time-unit", "months"];
  words.push("--value", "EZ area", "--where", "Grader=B", "--group", "Arm");

  const app = await startApp(t);
  await app.open(path);
  await app.click("Months");
  await app.click("Only B");
  assert.match(await app.text(), /36 rows are read as 12 eyes \(Eye\) of 6 patients/);
  const drawn = async (name) => {
    await app.click(new RegExp(`^${name} 1, `));
    const box = await app.page
      .locator("#controls")
      .getByText(`${name} 1`, { exact: true })
      .boundingBox();
    return app.page.screenshot({ clip: box });
  };
  assert.notDeepEqual(await drawn(names[0]), await drawn(names[2]));
  await app.screenshot("table-rates");

  await app.click("Mixed model");
  await app.choose("Scale", "Square root");
  const { mixed } = ezmap("progress", ...words, "--transform", "sqrt").pop();
  assertNear((await app.values())["mixed.slope_se"], mixed.slope_se);
  assert.match(await app.text(), /Drug − Sham is 0\.0/);
  await app.screenshot("mixed-model");

  await app.click("Plan a trial");
  await app.type("Slowing", "20");
  await app.click("Every scale");
  const [{ patients }] = ezmap("plan", ...words, "--transform", "sqrt", "--slowing", "20");
  assert.equal((await app.values())["patients.one_eye"], patients.one_eye);
  await app.screenshot("trial-plan");
  const values = await app.download(() => app.click("Save values"));
  assert.match(values.buffer.toString(), /^\uFEFFid,.*\n被験者一 1,/);

  await app.click("Agreement");
  assert.equal((await app.values()).n, 36);
  await app.screenshot("agreement-by-rows");
});
