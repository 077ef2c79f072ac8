// Runs clang-tidy on every source. A file that passed is skipped while it, the headers that it
// includes, and the rules stay the same.

import { execFile, execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, relative, resolve } from "node:path";
import { promisify } from "node:util";

const passedFolder = `${process.env.EZMAP_TOOLS}/tidy-passed`;
const sysroot = `${process.env.EM_CACHE}/sysroot`;
// The linter's package lacks the compiler's own headers, and cannot parse their SSE ones.
const resources = execFileSync("clang", ["-print-resource-dir"]).toString().trim();
const commonFlags = ["--quiet", `--extra-arg=-resource-dir=${resources}`, "--extra-arg=-U__SSE2__"];
const wasmFlags = [
  "--target=wasm32-unknown-emscripten",
  `--sysroot=${sysroot}`,
  `-isystem${sysroot}/include/compat`,
  "-Wno-unknown-warning-option",
  "-Qunused-arguments",
]
  .map((flag) => `--extra-arg=${flag}`)
  // The check that is switched off guards against races, and the page's code has one thread.
  .concat("--removed-arg=-sSUPPORT_LONGJMP=wasm", "--checks=-bugprone-dynamic-static-initializers");

/**
 * Each compiled source's own files, as the compiler recorded them.
 * @param {string} folder
 */
function inputsBySource(folder) {
  const log = execFileSync("ninja", ["-C", folder, "-t", "deps"], { maxBuffer: 1 << 30 });
  const records = log.toString().split("\n\n");
  const lists = records.map((record) =>
    record
      .split("\n")
      .slice(1)
      .map((line) => relative(".", resolve(folder, line.trim())))
      .filter((path) => /^(src|tests)\//.test(path))
      .sort((a, b) => +b.endsWith(".cpp") - +a.endsWith(".cpp") || a.localeCompare(b)),
  );
  return new Map(lists.map((paths) => [paths[0], paths]));
}

/**
 * Writes a preset's commands without the precompiled headers, which only the compiler can read. The
 * linter then also finds an include that they made up for. Returns the folder.
 * @param {string} preset
 */
function plainCommands(preset) {
  const folder = `build/${preset}/tidy`;
  const commands = readFileSync(`build/${preset}/compile_commands.json`, "utf8");
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    `${folder}/compile_commands.json`,
    commands.replace(/-Xclang -include(-pch)? -Xclang .*?cmake_pch\.hxx\S*/g, ""),
  );
  return folder;
}

const presets = ["native", "asan", "wasm"].filter((preset) => existsSync(`build/${preset}`));
const commandFolders = new Map(presets.map((preset) => [preset, plainCommands(preset)]));
const inputs = new Map(presets.flatMap((preset) => [...inputsBySource(`build/${preset}`)]));
const rules = [".clang-tidy", "tools/environment-extra.yml"];

/** @param {string} source */
async function check(source) {
  const preset = /^src\/(viewer|worker)\//.test(source)
    ? "wasm"
    : source.startsWith("tests/")
      ? "asan"
      : "native";
  const known = inputs.get(source);
  const hash = createHash("sha256");
  for (const path of [...rules, ...(known ?? [])]) hash.update(path).update(readFileSync(path));
  const stamp = join(passedFolder, hash.digest("hex"));
  if (known && existsSync(stamp)) return;

  const flags = [
    ...commonFlags,
    `-p=${commandFolders.get(preset)}`,
    ...(preset === "wasm" ? wasmFlags : []),
  ];
  try {
    await promisify(execFile)(process.env.CLANG_TIDY ?? "clang-tidy", [...flags, source]);
    if (known) writeFileSync(stamp, "");
  } catch (error) {
    console.error(/** @type {{stdout: string}} */ (error).stdout || error);
    process.exitCode = 1;
  }
}

mkdirSync(passedFolder, { recursive: true });
const waiting = process.argv.length > 2 ? process.argv.slice(2) : globSync("{src,tests}/**/*.cpp");
const work = async () => {
  for (let source = waiting.pop(); source; source = waiting.pop()) await check(source);
};
await Promise.all(Array.from({ length: availableParallelism() }, work));
