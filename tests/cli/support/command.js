// Runs the ezmap command, on real and on simulated scans.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const command = resolve(process.env.EZMAP_BIN ?? "build/bin/ezmap");

/** A file or folder under EZMAP_DATA. */
export const dataPath = (path) => resolve(process.env.EZMAP_DATA ?? "../shared/data", path);
/** The options of a test that needs it. */
export const needs = (path) => ({
  skip: !existsSync(dataPath(path)) && `EZMAP_DATA lacks ${path}`,
});
export const rpVolume = dataPath("rp-volume/export");
export const needsRpVolume = needs("rp-volume");

/** Removed when the test file ends. */
export const scratch = mkdtempSync(join(tmpdir(), "ezmap-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export const filesIn = (folder) => readdirSync(folder).map((name) => join(folder, name));

/** Its `status`, `stdout` and `stderr`, whatever they are. */
export const run = (...words) => spawnSync(command, words, { encoding: "utf8" });

export const jsonLines = (text) => text.trim().split("\n").map(JSON.parse);

/** Its JSON lines. Throws unless it succeeds. */
export function ezmap(...words) {
  const { stdout, stderr, status } = run(...words, "--json");
  if (status !== 0) throw new Error(`ezmap ${words.join(" ")}: ${stdout}${stderr}`);
  return jsonLines(stdout);
}

/** Writes a simulated .vol, and returns its path. Options are the command's, without dashes. */
export function simulate(name, options = {}) {
  const path = join(scratch, name);
  const all = Object.entries({ bscans: 25, width: 512, "ez-area": 6, ...options });
  ezmap("simulate", "--out", path, ...all.flatMap(([key, value]) => [`--${key}`, String(value)]));
  return path;
}

/** Writes one simulated eye of 9 mm² in every format. Returns each format's folder by its name. */
export function everyExport(bscans = "13", width = "384") {
  const folder = join(scratch, "exports");
  const program = process.env.EZMAP_WRITE_EXPORTS ?? "build/native/tests/write_exports";
  const { status, error } = spawnSync(program, [folder, bscans, width]);
  if (status !== 0) throw error ?? new Error(`${program} failed`);
  return Object.fromEntries(readdirSync(folder).map((name) => [name, join(folder, name)]));
}

/** Writes a study of eyes with three visits, two readers and a plan. Returns its path. */
export function writeTrial(scans) {
  const path = join(scratch, "written.ezmap");
  execFileSync(process.env.EZMAP_WRITE_TRIAL ?? "build/native/tests/write_trial", [
    path,
    `${scans}`,
  ]);
  return path;
}
