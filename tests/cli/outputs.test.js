// No command loses a result, or lets a file's name damage its output.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { command, ezmap, jsonLines, run, scratch, simulate } from "./support/command.js";

const small = { bscans: 9, width: 256, "span-mm": 4 };
const stored = ["--method", "file"];

function folder(name) {
  mkdirSync(join(scratch, name));
  return join(scratch, name);
}

async function until(condition) {
  while (!condition()) await sleep(2);
}

const scan = simulate("scan.vol", small);

test("another patient's scan of the same name leaves the first one's files alone", () => {
  const out = join(scratch, "batches");
  folder("inbox");
  const nameFor = (seed) => {
    const path = simulate("inbox/OD.vol", { ...small, seed, "ez-area": 2 + seed });
    return ezmap("analyze", path, ...stored, "--out", out)[0].out_name;
  };
  assert.equal(nameFor(1), "OD");
  const first = readFileSync(join(out, "OD.ez.npy"));
  assert.equal(nameFor(2), "OD-2");
  assert.deepEqual(readFileSync(join(out, "OD.ez.npy")), first);
  assert.deepEqual([nameFor(2), nameFor(1)], ["OD-2", "OD"]);
  assert.equal(readdirSync(out).length, 10);
});

test("a run without one result leaves an existing table as it is", () => {
  const csv = join(scratch, "kept.csv");
  ezmap("analyze", scan, ...stored, "--csv", csv);
  const table = readFileSync(csv, "utf8");
  const { status, stderr } = run("analyze", join(scratch, "scna.vol"), "--csv", csv);
  assert.equal(status, 1);
  assert.match(stderr, /kept\.csv is left as it was/);
  assert.equal(readFileSync(csv, "utf8"), table);
});

test("no output replaces a scan, even one that cannot be read", () => {
  const study = join(scratch, "source.ezmap");
  ezmap("analyze", scan, ...stored, "--study", study);
  const damaged = join(scratch, "damaged.vol");
  const start = readFileSync(scan).subarray(0, 3000);
  writeFileSync(damaged, start);
  for (const words of [
    ["analyze", scan, "--csv"],
    ["study", study, "--csv"],
    ["simulate", "--out"],
  ]) {
    assert.equal(run(...words, damaged).status, 2, words[0]);
  }
  assert.deepEqual(readFileSync(damaged), start);
});

test("an output that cannot be written is found before any work", () => {
  const study = join(scratch, "ready.ezmap");
  ezmap("analyze", scan, ...stored, "--study", study);
  const places = [join(scan, "x"), "/proc/x", join(scratch, "x".repeat(300))];
  const uses = [
    ["analyze", scan, "--csv"],
    ["analyze", scan, "--out"],
    ["analyze", scan, "--study"],
    ["study", study, "--csv"],
    ["study", study, "--out"],
    ["progress", study, "--out"],
  ];
  for (const words of uses) {
    for (const place of words.at(-1) === "--out" ? [...places, "/proc"] : places) {
      const { status, stdout, stderr } = run(...words, place);
      assert.deepEqual([status, stdout], [1, ""], `${words} ${place}`);
      assert.match(stderr, /cannot be (written|created)/);
    }
  }
  const both = join(scratch, "both");
  assert.equal(run("analyze", scan, "--csv", both, "--study", both).status, 2);
});

test("a study that another run is making, or has made meanwhile, is not overwritten", async (t) => {
  const study = join(folder("shared"), "trial.ezmap");
  // It waits at its table, which is a pipe that nobody reads yet.
  const pipe = join(scratch, "pipe");
  spawnSync("mkfifo", [pipe]);
  const words = ["analyze", scan, ...stored, "--study", study];
  const first = spawn(command, [...words, "--csv", pipe]);
  t.after(() => first.kill());
  await once(first.stdout, "data");

  const second = run(...words);
  assert.equal(second.status, 2);
  assert.match(second.stderr, /Another run is making/);

  writeFileSync(study, "a reader's work");
  readFileSync(pipe);
  await once(first, "close");
  assert.equal(readFileSync(study, "utf8"), "a reader's work");
  assert.equal(ezmap("study", study.replace(".ezmap", "-2.ezmap")).length, 1);
});

test("an interrupted run leaves no draft", async () => {
  const place = folder("interrupted");
  const child = spawn(command, ["simulate", "--out", join(place, "a.vol"), "--bscans", "241"]);
  await until(() => readdirSync(place).length > 0);
  child.kill("SIGINT");
  await once(child, "close");
  assert.deepEqual([child.signalCode, readdirSync(place)], ["SIGINT", []]);
});

test("odd names give valid text, files, and one line each", () => {
  const place = folder("odd");
  const names = [
    Buffer.from("Müller", "latin1"),
    Buffer.from("é".repeat(125)),
    Buffer.from("a\nezmap: forged\u202egnp"),
  ];
  for (const [seed, name] of names.entries()) {
    const path = Buffer.concat([Buffer.from(`${place}/`), name, Buffer.from(".vol")]);
    copyFileSync(simulate("next.vol", { ...small, seed }), path);
  }
  const [out, csv, study] = ["named", `${"t".repeat(251)}.csv`, `${"s".repeat(249)}.ezmap`].map(
    (name) => join(scratch, name),
  );
  const words = ["analyze", place, ...stored, "--out", out, "--csv", csv];
  const done = spawnSync(command, [...words, "--json", "--study", study]);
  assert.equal(done.status, 0, String(done.stderr));
  const strict = new TextDecoder("utf8", { fatal: true });
  const rows = jsonLines(strict.decode(done.stdout));
  assert.deepEqual(rows.map(({ source }) => source.slice(place.length + 1, -4)).sort(), [
    "Müller",
    "a\nezmap: forged\u202egnp",
    "é".repeat(125),
  ]);
  assert.match(strict.decode(readFileSync(csv)), /Müller\.vol/);
  for (const { out_name } of rows) assert.ok(existsSync(join(out, `${out_name}.report.html`)));
  assert.doesNotMatch(run(...words).stdout, /^ezmap: forged|\u202e/m);

  const [{ grading }] = ezmap("study", study);
  const chosen = join(scratch, "chosen.ezmap");
  const reader = "Reader A\n2020-01-01\tReader B\u202e";
  ezmap("study", study, "--choose", grading, "--reader", reader, "--save", chosen);
  const history = run("study", chosen, "--history").stdout;
  assert.equal(history.trim().split("\n").length, ezmap("study", chosen, "--history").length);
  assert.doesNotMatch(history, /\u202e/);
});
