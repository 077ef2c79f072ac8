// Reading takes the page, so tests/browser/reading_centre.test.js has the packages coming back.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ezmap, needsRpVolume, rpVolume, run, scratch, simulate } from "./support/command.js";
import { readCsv, unzip } from "./support/results.js";

const at = (name) => join(scratch, name);
const write = (name, text) => {
  writeFileSync(at(name), text);
  return at(name);
};
const protocol = {
  visits: [
    { name: "Baseline", day: 0 },
    { name: "Month 6", day: 183, window_days: 14 },
  ],
  tolerance_percent: 10,
};
const scans = [
  ["RP-01", "Baseline", { seed: 1, date: "2031-01-10" }],
  ["RP-01", "Month 6", { seed: 1, date: "2031-09-10", "ez-area": 5 }],
  ["RP-02", "Baseline", { seed: 2, date: "2031-02-01" }],
  ["RP-02", "Month 6", { seed: 3, date: "2031-08-01" }],
  ["RP-03", "Baseline", { seed: 4, date: "2031-03-01" }],
].map(([patient, visit, options], index) => {
  const path = simulate(`Mustermann${index}.vol`, { bscans: 9, width: 256, ...options });
  return `${path},${patient},${visit}`;
});
const manifest = write("visits.csv", ["path,patient,visit", ...scans].join("\n"));
const batch = at("batch.ezmap");
const whole = ["--with-images", "--with-identities"];
ezmap("analyze", "--manifest", manifest, "--method", "file", "--study", batch, ...whole);
const trial = at("trial.ezmap");
const protocolFile = write("protocol.json", JSON.stringify(protocol));
const status = ezmap("study", batch, "--protocol", protocolFile, "--save", trial, ...whole);

function refuses(exit, message, ...words) {
  const { status, stderr } = run("study", ...words);
  assert.match(stderr, message);
  assert.equal(status, exit);
}

test("each scan is checked, and one of another eye waits for a person's word", () => {
  const states = status.map((row) => [row.status, row.in_window]);
  assert.deepEqual(states, [
    ["ungraded", "yes"],
    ["ungraded", "no"],
    ["ungraded", "yes"],
    ["failed", "yes"],
    ["ungraded", "yes"],
    ["missing", null],
  ]);
  assert.match(status[3].reason, /vessels do not match/);
  assert.match(
    run("study", trial, "--status").stdout,
    /RP-01 OD +Ungraded +Ungraded, out of window/,
  );
  const accept = ["--accept", status[3].scan_id, "--reader", "Reader C", "--save", at("a.ezmap")];
  refuses(2, /need --reason/, trial, ...accept);
  const accepted = ezmap("study", trial, ...accept, "--reason", "A poor image")[3];
  assert.equal(accepted.status, "ungraded");
  assert.match(accepted.deviations, /Accepted: A poor image/);
  const slip = write("slip.json", JSON.stringify({ ...protocol, least_quality: 20 }));
  refuses(1, /slip.json.*"least_quality"/, trial, "--protocol", slip, "--save", at("b.ezmap"));
  assert.ok(!existsSync(at("b.ezmap")));
});

test("a scan's quality and averaging are read from its file", needsRpVolume, () => {
  run("analyze", rpVolume, "--method", "file", "--study", at("real.ezmap"));
  const strict = { ...protocol, least_quality_db: 45, least_frames_averaged: 20 };
  const file = write("strict.json", JSON.stringify(strict));
  const [row] = ezmap("study", at("real.ezmap"), "--protocol", file, "--save", at("c.ezmap"));
  assert.match(row.reason, /quality is [23]\d[.\d]* dB, below 45.*averaging is 1\d[.\d]* frames/);
});

test("a package tells nothing, with or without a protocol, and replaces no file", () => {
  for (const [study, count] of [
    [trial, 6],
    [batch, 8],
  ]) {
    const path = at(`package${count}.ezmap`);
    assert.equal(run("study", study, "--package", "Reader A", path, "--repeat", "50").status, 0);
    const members = Object.entries(unzip(readFileSync(path)));
    assert.equal(members.filter(([name]) => name.endsWith("scan.json")).length, count);
    const all = members.map(([name, bytes]) => name + bytes.toString("latin1")).join();
    const ids = status.flatMap((row) => [row.scan_id, row.patient_id]).filter(Boolean);
    const words = [
      "Mustermann",
      '"SIM-',
      '"RP-0',
      "Baseline",
      "Month",
      '"year"',
      "ez_area",
      "parts/",
    ];
    for (const secret of [...words, ...ids]) assert.ok(!all.includes(secret), secret);
    assert.equal(run("study", path, "--verify").status, 0);
    refuses(2, /exists/, study, "--package", "Reader B", path);
    refuses(1, /masked package/, path, "--final", "--out", at("nothing"));
  }
  ezmap("study", trial, "--save", at("bare.ezmap"));
  refuses(1, /needs the scans' images/, at("bare.ezmap"), "--package", "A", at("none.ezmap"));
});

test("a transfer has a reason for each missing value, its dictionary and checksums", () => {
  const [locked, open, out] = ["locked.ezmap", "open.ezmap", "transfer"].map(at);
  const by = ["--reader", "Reader C"];
  refuses(2, /needs --save/, trial, "--lock", ...by);
  ezmap("study", trial, "--lock", ...by, "--save", locked);
  const leave = ["--leave-out", status[0].scan_id, "--reason", "=Withdrawn", ...by, "--save", open];
  refuses(1, /is locked/, locked, ...leave);
  ezmap("study", locked, "--unlock", "--lock", ...leave);
  assert.equal(run("study", open, "--final", "--out", out).status, 0);

  const rows = readCsv(join(out, "final.csv"));
  assert.equal(rows.length, 6);
  for (const row of rows) assert.ok(row.ez_area_mm2 === "" && row.reason && row.locked === "yes");
  assert.deepEqual([rows[0].status, rows[0].amended, rows[2].amended], ["left_out", "yes", "no"]);
  const described = readCsv(join(out, "dictionary.csv")).map((line) => line.column);
  assert.deepEqual(described, Object.keys(rows[0]));
  const [change] = readCsv(join(out, "amendments.csv"));
  assert.deepEqual([change.new_value, change.reason], ["left_out", "'=Withdrawn"]);
  const last = readCsv(join(out, "changes.csv")).at(-1).hash;
  assert.equal(last, JSON.parse(unzip(readFileSync(open))["ezmap-study.json"]).audit.at(-1).hash);

  execFileSync("sha256sum", ["-c", "SHA256SUMS"], { cwd: out });
  assert.deepEqual(
    ezmap("study", open, out, "--verify").map((row) => row.status),
    ["intact", "intact"],
  );
  appendFileSync(join(out, "final.csv"), "RP-04\n");
  refuses(1, /final.csv was edited/, out, "--verify");
  const cut = write("cut.ezmap", readFileSync(open).subarray(0, 2000));
  refuses(1, /damaged/, cut, "--verify");
  refuses(1, /damaged/, trial, cut, "--final", "--out", at("partial"));
  assert.ok(!existsSync(at("partial/final.csv")));
  refuses(1, /has no seal/, "tests/unit/study/version_1.ezmap", "--verify");
});
