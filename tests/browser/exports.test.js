import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ezmap, scratch } from "../cli/support/command.js";
import { startApp } from "./support/app.js";
import {
  anotherPage,
  nameReader,
  pressAll,
  saved,
  saveStudy,
  smallEye,
} from "./support/grading.js";

const eye = smallEye("Mustermann.vol", { patient: "4711815" });
const identity = /Mustermann|4711815/;
const options = "#workers=1";
const pagesIn = (pdf) => pdf.toString("latin1").match(/\/Type\s*\/Page\b/g).length;

test("exports are the command's, name nobody, and need no request", async (t) => {
  const permissions = ["clipboard-read", "clipboard-write"];
  const app = await startApp(t, { options, context: { permissions } });
  const requests = [];
  app.page
    .context()
    .on("request", (request) => /^http/.test(request.url()) && requests.push(request.url()));
  app.server.requests.length = 0;
  await app.open(eye);
  await nameReader(app, "Ada");
  await pressAll(app, "p", "p");
  await app.click("Report");
  await app.type("Patient's label", "=1+1 <b>x");
  await app.press("Enter");
  await app.screenshot("exports");

  const files = {};
  for (const [kind, button] of Object.entries({
    "report.html": "One-page report: HTML",
    "map.png": "Map, as shown: PNG",
    "ez.npy": "Grading, for other programs: .ez.npy",
    "lines.npy": "Grading, for other programs: .lines.npy",
    csv: "This scan's numbers: CSV",
    json: "All scans' numbers: JSON",
    mapSvg: "Map, as shown: SVG",
    bscanPng: "This B-scan: PNG",
  })) {
    files[kind] = await saved(app, button);
    assert.doesNotMatch(files[kind].name + files[kind].text, identity, kind);
    assert.match(files[kind].name, /^1_1__b_x[\w.-]+$/);
  }
  assert.match(files.csv.text, /\n'=1\+1 <b>x,/);
  assert.match(files.mapSvg.text, />Ada</);
  assert.equal(files.bscanPng.text.slice(1, 4), "PNG");
  await app.click("This scan's numbers: Copy");
  assert.match(await app.page.evaluate(() => navigator.clipboard.readText()), /^patient\t/);
  await app.page.evaluate(() => {
    document.execCommand = () => false;
    navigator.clipboard.write = () => Promise.reject(new DOMException("", "NotAllowedError"));
  });
  for (const row of ["All scans' numbers", "This B-scan"]) {
    await app.click(`${row}: Copy`);
    await app.control(`${row}: Not copied`).waitFor();
  }
  await app.click("One-page report: Print");
  const printed = app.page.frameLocator("#printed");
  assert.match(await printed.locator("h1").textContent(), /=1\+1 <b>x/);
  assert.match(await printed.locator("body").textContent(), /Corrected by\s*Ada/);
  await app.click("Include names, patient numbers, birth dates and file names");
  assert.match((await saved(app, "This scan's numbers: CSV")).text, /4711815/);
  await app.click("Close");

  const study = await saveStudy(app, "Include the images");
  assert.deepEqual([...requests, ...app.server.requests], []);
  const out = join(scratch, "out");
  const [row] = ezmap("study", study.path, "--out", out);
  for (const kind of ["report.html", "map.png", "ez.npy", "lines.npy"]) {
    // The command ends a report with a mark, by which a later run knows whose it is.
    const written = readFileSync(join(out, `${row.out_name}.${kind}`), "latin1");
    const unmarked = written.replace(/<!-- scan \w+ -->\n$/, "");
    assert.ok(unmarked === files[kind].buffer.toString("latin1"), kind);
  }
  for (const [key, value] of Object.entries(JSON.parse(files.json.text))) {
    if (typeof value === "number") assert.ok(Math.abs(row[key] - value) < 1e-6, key);
    else assert.deepEqual(row[key], value, key);
  }

  const paper = await app.page.context().newPage();
  await paper.setContent(files["report.html"].text);
  for (const format of ["A4", "Letter"]) assert.equal(pagesIn(await paper.pdf({ format })), 1);
});

test("a study with images needs no other file, and a damaged one changes nothing", async (t) => {
  const app = await startApp(t, { options });
  await app.open(eye);
  await app.press("Delete");
  const corrected = await app.values();
  const study = await saveStudy(app, "Include the images");

  const damaged = join(scratch, "damaged.ezmap");
  writeFileSync(damaged, study.buffer.subarray(0, -40));
  await app.open(damaged);
  assert.match(await app.text("#notices"), /damaged: it is cut off/);
  assert.deepEqual(await app.values(), corrected);
  await app.page.close();

  const fresh = await anotherPage(app, true);
  await fresh.open(study.path);
  assert.deepEqual(await fresh.values(), corrected);
  assert.doesNotMatch(await fresh.text("body"), identity);
  const again = await saveStudy(fresh);
  assert.ok(again.buffer.equals(study.buffer), "saved again, it is the same file, images and all");
});
