import assert from "node:assert/strict";
import { test } from "node:test";
import { simulate } from "../cli/support/command.js";
import { readPdf } from "../cli/support/pdf.js";
import { startApp } from "./support/app.js";

const visit = (eye, year, more) =>
  simulate(`${eye}-${year}.vol`, {
    bscans: 13,
    width: 256,
    "width-mm": 5,
    "span-mm": 3.6,
    patient: "A-17",
    eye,
    seed: eye === "OD" ? 4 : 5,
    date: `${year}-06-01`,
    ...more,
  });

test("a patient's files give both eyes, a PDF, and the way to what needs a look", async (t) => {
  const app = await startApp(t);
  await app.open([
    visit("OD", 2019, { "ez-area": 5 }),
    visit("OD", 2023, { "ez-area": 2.5 }),
    visit("OS", 2023, { "ez-area": 4, oedema: 0.9 }),
  ]);
  assert.match(
    await app.text("#findings"),
    /OD 2023-06-01: .*Loss beyond the noise.*OS 2023-06-01/,
  );
  await app.screenshot("patient");

  const { name, buffer } = await app.download(() => app.click("Save PDF"));
  assert.match(name, /^P-\w+_2023-06-01\.report\.pdf$/);
  const { pages, text } = readPdf(buffer);
  assert.equal(pages, 1);
  assert.match(text, /Right eye \(OD\).*Left eye \(OS\).*oedema.*What was lost/);
  assert.doesNotMatch(text, /A-17|image is not available/);

  await app.click(/^Left eye \(OS\), 2023-06-01, B-scan \d+: .*oedema/);
  assert.match(await app.text("#status"), /OS · 2023-06-01/);
  assert.equal(await app.control("En face map").count(), 1);
});
