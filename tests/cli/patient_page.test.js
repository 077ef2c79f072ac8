import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ezmap, run, scratch, simulate } from "./support/command.js";
import { readPdf } from "./support/pdf.js";

mkdirSync(join(scratch, "scans"));
const scans = join(scratch, "scans");
const small = { bscans: 13, width: 256, "width-mm": 5, "span-mm": 3.6, patient: "MRN-4471" };
const visit = (eye, year, area) =>
  simulate(`scans/${eye}-${year}.vol`, {
    ...small,
    eye,
    seed: eye === "OD" ? 4 : 5,
    date: `${year}-06-01`,
    "ez-area": area,
  });
const first = visit("OD", 2020, 5);
visit("OS", 2020, 4);
visit("OS", 2023, 3.9);

const stored = ["--method", "file"];
const pdfIn = (folder, name) => readPdf(readFileSync(join(folder, name)));

test("each scan's PDF has both eyes on one page, and takes in a visit that comes later", () => {
  const out = join(scans, "out");
  ezmap("analyze", scans, ...stored, "--out", out);
  assert.match(pdfIn(out, "OD-2020.report.pdf").text, /No other visit to compare with/);

  visit("OD", 2023, 2.5);
  assert.match(run("analyze", scans, ...stored, "--out", out).stderr, /3 of 4 scans were finished/);
  const { pages, text } = pdfIn(out, "OS-2023.report.pdf");
  assert.equal(pages, 1);
  assert.match(
    text,
    /Right eye \(OD\), 2023-06-01 EZ area 2\.50 mm².*\(OS\), 2023-06-01 EZ area 3\.90/,
  );
  assert.match(text, /Loss beyond the noise.*Too early to tell.*What was lost/);
  assert.doesNotMatch(text, /MRN/);
  assert.match(pdfIn(out, "OD-2020.report.pdf").text, /\(OS\), 2020-06-01 EZ area 4\.00 mm².*Loss/);

  const written = statSync(join(out, "OS-2023.report.pdf")).mtimeMs;
  ezmap("analyze", scans, ...stored, "--out", out);
  assert.equal(statSync(join(out, "OS-2023.report.pdf")).mtimeMs, written);
});

test("a study gives the page in every form, with identities only on request", () => {
  const study = join(scratch, "clinic.ezmap");
  ezmap("analyze", scans, ...stored, "--study", study, "--with-identities");
  const forms = ["dicom", "note", "large-print"].flatMap((form) => ["--also", form]);
  for (const asked of [[], ["--with-identities"]]) {
    const out = join(scratch, `forms${asked.length}`);
    const { out_name: name } = ezmap("study", study, "--out", out, ...forms, ...asked).at(-1);
    const [pdf, dicom, note] = ["report.pdf", "report.dcm", "note.txt"].map((ending) =>
      readFileSync(join(out, `${name}.${ending}`)),
    );
    assert.ok(dicom.includes(pdf));
    for (const text of [readPdf(pdf).text, dicom.toString("latin1"), note.toString()]) {
      assert.equal(text.includes("MRN-4471"), asked.length > 0);
    }
    assert.match(pdfIn(out, `${name}.large-print.pdf`).text, /Your left eye .* about 3\.9 square/);
  }
  assert.equal(run("study", study, "--also", "note").status, 2);
});

test("a stranger's scan is not shown as the other eye, and gives the patient no number", () => {
  const stranger = simulate("stranger.vol", { ...small, eye: "OS", seed: 9, date: "2023-05-30" });
  const right = simulate("right.vol", { ...small, eye: "OD", seed: 4, date: "2023-05-29" });
  const left = ["OS-2020", "OS-2023"].map((name) => join(scans, `${name}.vol`));
  const out = join(scratch, "misfiled");
  ezmap("analyze", stranger, right, ...left, ...stored, "--out", out, "--also", "large-print");
  assert.match(pdfIn(out, "right.report.pdf").text, /Left eye \(OS\), 2023-06-01 EZ area 3\.90/);
  assert.match(pdfIn(out, "stranger.report.pdf").text, /2023-05-30: may be another eye/);
  assert.match(pdfIn(out, "stranger.large-print.pdf").text, /Your left eye Your eye doctor first/);
});

test("a name in any script is kept", () => {
  const name = "Ångström Иванова 山田 太郎 (مريم)";
  const manifest = join(scratch, "visits.csv");
  writeFileSync(manifest, `path,patient\n${first},${name}\n`);
  const out = join(scratch, "named");
  ezmap("analyze", "--manifest", manifest, ...stored, "--out", out);
  assert.ok(pdfIn(out, "OD-2020.report.pdf").text.includes(`report: ${name} (simulated)`));
});

test("a DICOM file that an archive could not file is refused, and the PDF is still written", () => {
  const study = join(scratch, "anonymous.ezmap");
  ezmap("analyze", first, ...stored, "--study", study);
  const out = join(scratch, "refused");
  const words = ["study", study, "--out", out, "--also", "dicom", "--with-identities", "--json"];
  const { status, stdout, stderr } = run(...words);
  assert.equal(status, 1);
  assert.match(stderr, /report\.dcm was not written: No patient number is known/);
  assert.ok(existsSync(join(out, `${JSON.parse(stdout).out_name}.report.pdf`)));
});
