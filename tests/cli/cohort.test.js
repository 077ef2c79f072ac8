import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { command, ezmap, jsonLines, run, scratch, simulate } from "./support/command.js";
import { assertNear, readCsv } from "./support/results.js";

/** A folder of patients whose scans all have one name. The nth has n mm² of EZ. */
function cohort(name, patients) {
  for (let n = 1; n <= patients; ++n) {
    mkdirSync(join(scratch, name, `p${n}`), { recursive: true });
    simulate(`${name}/p${n}/scan.vol`, {
      bscans: 9,
      width: 256,
      "span-mm": 4,
      "ez-area": n,
      seed: n,
    });
  }
  return join(scratch, name);
}

const finishedEarlier = (stderr) =>
  Number(stderr.match(/(\d+) of \d+ scans were finished/)?.[1] ?? 0);

test("a bad file stops nothing, and each input has its row", () => {
  const folder = cohort("mixed", 2);
  const whole = readFileSync(join(folder, "p1/scan.vol"));
  writeFileSync(join(folder, "cut.vol"), whole.subarray(0, 3000));
  writeFileSync(join(folder, "notes.txt"), "Dilated at 9.");
  const csv = join(scratch, "mixed.csv");
  const missing = join(scratch, "missing.vol");
  const { status, stdout } = run("analyze", folder, missing, "--json", "--csv", csv);
  assert.equal(status, 1);
  const errors = Object.fromEntries(readCsv(csv).map((row) => [row.source, row.error]));
  assert.equal(Object.keys(errors).length, 4);
  assert.equal(errors[join(folder, "p2/scan.vol")], "");
  assert.match(errors[join(folder, "cut.vol")], /cut off/);
  assert.match(errors[missing], /no such file/);
  assert.deepEqual(
    jsonLines(stdout).find((line) => line.source === missing),
    { source: missing, error: errors[missing] },
  );

  const keys = Object.keys(readCsv(csv)[0]);
  rmSync(csv);
  run("analyze", missing, "--csv", csv);
  assert.deepEqual(Object.keys(readCsv(csv)[0]), keys);
});

test("results do not depend on the number of cores", () => {
  const folder = cohort("cores", 2);
  const core = readFileSync("/proc/self/status", "utf8").match(/Cpus_allowed_list:\s*(\d+)/)[1];
  const alone = spawnSync("taskset", ["-c", core, command, "analyze", folder, "--json"]);
  assert.deepEqual(jsonLines(String(alone.stdout)), ezmap("analyze", folder));
});

test("a killed run resumes, and ends with the table of an unbroken one", async () => {
  const folder = cohort("killed", 6);
  const csv = join(scratch, "killed.csv");
  const child = spawn(command, ["analyze", folder, "--json", "--csv", csv]);
  await once(child.stdout, "data");
  child.kill("SIGKILL");
  await once(child, "close");

  const resumed = run("analyze", folder, "--csv", csv);
  assert.equal(resumed.status, 0);
  // The first run may have ended before the signal came.
  if (child.signalCode) assert.ok(finishedEarlier(resumed.stderr) >= 1, resumed.stderr);
  const table = readFileSync(csv, "utf8");
  const unbroken = run("analyze", folder, "--csv", csv);
  assert.equal(finishedEarlier(unbroken.stderr), 0);
  assert.equal(readFileSync(csv, "utf8"), table);
  assert.equal(unbroken.stdout, resumed.stdout);
  assert.deepEqual(
    readdirSync(scratch).filter((name) => name.startsWith(".")),
    [],
  );
});

test("a run does again only what has changed, also with its results among the scans", () => {
  const folder = cohort("changed", 3);
  const out = join(folder, "results");
  const analyze = (...words) => {
    const done = run("analyze", folder, "--method", "file", "--json", "--out", out, ...words);
    assert.equal(done.status, 0, done.stderr);
    return { results: jsonLines(done.stdout), skipped: finishedEarlier(done.stderr) };
  };
  const { results } = analyze();
  assert.deepEqual(
    results.map((result) => result.out_name),
    ["scan", "scan-2", "scan-3"],
  );
  const written = statSync(join(out, "scan.map.png")).mtimeMs;
  assert.deepEqual(analyze(), { results, skipped: 3 });

  rmSync(join(out, "scan-2.lines.npy"));
  simulate("changed/p3/scan.vol", { bscans: 9, width: 256, "span-mm": 4, "ez-area": 5, seed: 3 });
  const after = analyze();
  assert.equal(after.skipped, 1);
  assertNear(after.results[2].ez_area_mm2, 5, 0.05);
  assert.ok(statSync(join(out, "scan-2.lines.npy")).size > 0);
  assert.equal(statSync(join(out, "scan.map.png")).mtimeMs, written);

  assert.equal(analyze("--scale", "30,4,400").skipped, 0);
});

test("a killed run with a study resumes, and a bad scan costs only itself", async () => {
  const folder = cohort("trial", 6);
  // It opens, and fails only when it is analysed.
  simulate("trial/p4/scan.vol", { bscans: 9, width: 256, blinks: 9 });
  const study = join(folder, "trial.ezmap");
  const child = spawn(command, ["analyze", folder, "--json", "--study", study]);
  await once(child.stdout, "data");
  child.kill("SIGKILL");
  await once(child, "close");
  rmSync(study, { force: true });

  const resumed = run("analyze", folder, "--json", "--study", study);
  if (child.signalCode) assert.ok(finishedEarlier(resumed.stderr) >= 1, resumed.stderr);
  assert.equal(resumed.status, 1);
  assert.equal(resumed.stdout, run("analyze", folder, "--json").stdout);
  const results = (rows) =>
    rows
      .filter((row) => !row.error)
      .map((row) => `${row.patient} ${row.ez_area_mm2}`)
      .sort();
  assert.equal(results(ezmap("study", study)).length, 5);
  assert.deepEqual(results(ezmap("study", study)), results(jsonLines(resumed.stdout)));
  assert.deepEqual(
    readdirSync(folder).filter((name) => name.startsWith(".")),
    [],
  );
});
