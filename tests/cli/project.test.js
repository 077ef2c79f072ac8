// The project's own promises: what NOTICE credits, and that no test is skipped unseen.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { globSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratch } from "./support/command.js";

const read = (path) => readFileSync(path, "utf8");

test("NOTICE gives every shipped library at its pinned version", () => {
  const notShipped =
    /^(catch2|clang.*|compiler-rt|lld|nodejs|python|cmake|ninja|ccache|ruff|mypy|numpy)$/;
  const titles = {
    "onnxruntime-cpp": "onnxruntime",
    nlohmann_json: "jsonformodernc",
    "libboost-headers": "boost",
    "font-ttf-roboto": "roboto",
  };
  // A source's version stands somewhere in its line: in Debian's version, the folder or the tag.
  const pins = [
    ...read("tools/sources.txt").matchAll(/^([a-z]\S*) (.*)/gm),
    ...read("tools/environment.yml").matchAll(/^ +- ([^=]+)=(.*)/gm),
  ]
    .map((match) => match.slice(1))
    .concat(Object.entries(JSON.parse(read("package.json")).dependencies))
    .filter(([name]) => !notShipped.test(name));
  assert.ok(pins.length > 20);
  const rows = read("NOTICE")
    .split("\n")
    .map((line) => line.trim().split(/ {2,}/))
    .filter((cells) => cells.length === 3);
  for (const [name, pin] of pins) {
    const wanted = titles[name] ?? name.replace("-", "");
    const found = rows.filter(([title]) =>
      title
        .toLowerCase()
        .replace(/[^a-z\d]/g, "")
        .includes(wanted),
    );
    assert.ok(
      found.some(([, version]) => pin.includes(version.replaceAll("-", ""))),
      `${name}: ${pin}`,
    );
  }
});

test("no source includes a library's private header, and NOTICE names each part of Boost", () => {
  const included = globSync("src/**/*.?pp").flatMap((path) => [
    ...read(path).matchAll(/^#include <(.*)>/gm),
  ]);
  for (const [, header] of included) {
    assert.doesNotMatch(header, /\/detail\//);
    const part = header.match(/^boost\/(\w+)/)?.[1];
    if (part) assert.match(read("NOTICE"), new RegExp(`Boost \\([^)]*\\b${part}\\b`, "i"));
  }
});

test("skipped tests are counted, and fail CI where the data should be", () => {
  const log = join(scratch, "log");
  const count = (env) =>
    spawnSync("tools/skips.sh", [log], {
      encoding: "utf8",
      env: { PATH: process.env.PATH, ...env },
    });
  writeFileSync(log, "ok 1 # SKIP EZMAP_DATA lacks a\nok 2\n  EZMAP_DATA lacks b\n");
  const withoutData = count({ CI: "true", EZMAP_DATA: join(scratch, "none") });
  assert.equal(withoutData.status, 0);
  assert.match(withoutData.stdout, /real data: 2\n/);
  assert.equal(count({ EZMAP_DATA: scratch }).status, 0);
  assert.equal(count({ CI: "true", EZMAP_DATA: scratch }).status, 1);
  writeFileSync(log, "ok 1\n");
  assert.equal(count({ CI: "true", EZMAP_DATA: scratch }).status, 0);
});
