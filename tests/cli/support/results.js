// Reads what `analyze` writes, as a user's script would.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { inflateRawSync } from "node:zlib";

/** Its `shape`, and its `values` as a typed array. */
export function readNpy(path) {
  const bytes = readFileSync(path);
  const start = 10 + bytes.readUInt16LE(8);
  const header = bytes.toString("latin1", 10, start);
  assert.match(header, /'fortran_order': False/);
  const Values = { "|u1": Uint8Array, "<f4": Float32Array }[header.match(/'descr': '(.*?)'/)[1]];
  const shape = header.match(/\((.*)\)/)[1].match(/\d+/g);
  return {
    shape: shape.map(Number),
    values: new Values(new Uint8Array(bytes.subarray(start)).buffer),
  };
}

/** An object per row. No cell may hold a line break. */
export function readCsv(path) {
  const cellsOf = (line) =>
    [...`${line},`.matchAll(/("(?:[^"]|"")*"|[^,]*),/g)].map(([, cell]) =>
      cell.replace(/^"|"$/g, "").replaceAll('""', '"'),
    );
  const [keys, ...rows] = new TextDecoder()
    .decode(readFileSync(path))
    .trimEnd()
    .split("\n")
    .map(cellsOf);
  return rows.map((row) => {
    assert.equal(row.length, keys.length);
    return Object.fromEntries(keys.map((key, i) => [key, row[i]]));
  });
}

export function assertNear(value, expected, margin = 5e-7) {
  assert.ok(Math.abs(value - expected) <= margin, `${value} is not ${expected} ± ${margin}`);
}

/** A zip's members by their names. */
export function unzip(bytes) {
  const members = {};
  let at = bytes.readUInt32LE(bytes.lastIndexOf("PK\x05\x06", undefined, "latin1") + 16);
  while (bytes.toString("latin1", at, at + 4) === "PK\x01\x02") {
    const [name, extra, comment] = [28, 30, 32].map((field) => bytes.readUInt16LE(at + field));
    const header = bytes.readUInt32LE(at + 42);
    const start = header + 30 + bytes.readUInt16LE(header + 26) + bytes.readUInt16LE(header + 28);
    const stored = bytes.subarray(start, start + bytes.readUInt32LE(at + 20));
    members[bytes.toString("utf8", at + 46, at + 46 + name)] =
      bytes.readUInt16LE(at + 10) === 0 ? stored : inflateRawSync(stored);
    at += 46 + name + extra + comment;
  }
  return members;
}
