import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  command,
  everyExport,
  ezmap,
  filesIn,
  jsonLines,
  scratch,
  simulate,
} from "./support/command.js";

const exported = everyExport();
const mainFile = (format) =>
  filesIn(exported[format]).find((path) => !/(DICOMDIR|I0002|\.png|\.txt)$/.test(path));

test("the default method finds the same area in every format", () => {
  const [vol] = ezmap("analyze", exported.vol);
  const others = Object.values(exported).flatMap((folder) => ezmap("analyze", folder));
  assert.equal(others.length, Object.keys(exported).length);
  assert.ok(Math.abs(vol.ez_area_mm2 / 9 - 1) < 0.1, `${vol.ez_area_mm2} mm² is not near 9`);
  for (const { source, ez_area_mm2 } of others) {
    assert.ok(Math.abs(ez_area_mm2 / vol.ez_area_mm2 - 1) <= 0.01, `${source}: ${ez_area_mm2}`);
  }
});

test("a .vol that is cut off within the EZ gives a lower bound", () => {
  const whole = readFileSync(mainFile("vol"));
  const path = written("half.vol", whole.subarray(0, whole.length / 2));
  const [found] = ezmap("analyze", path, "--method", "file");
  assert.ok(found.ez_area_mm2 < 6 && found.lower_bounds.includes("ez_area_mm2"));
});

test("a file named alone finds its companions, and a DICOMDIR its folder", () => {
  assert.equal(ezmap("info", mainFile("optovue"))[0].bscans, 13);
  assert.equal(ezmap("info", mainFile("xml"))[0].bscans, 13);
  const index = join(exported.dicom, "DICOMDIR");
  writeFileSync(index, "");
  assert.deepEqual(
    ezmap("info", index).map(({ source }) => source),
    [mainFile("dicom")],
  );
});

/** Under 4 GB of address space, and one second of processor time. */
function assertRefused(path, words) {
  const limited = 'ulimit -v 4000000 -t 1; exec "$0" info --json "$1"';
  const { status, stdout, stderr } = spawnSync("bash", ["-c", limited, command, path], {
    encoding: "utf8",
  });
  assert.equal(status, 1, `${path}: ${stdout}${stderr}`);
  assert.match(jsonLines(stdout)[0].error, words, path);
}

function written(name, bytes, length) {
  const path = join(scratch, name);
  writeFileSync(path, bytes);
  if (length) truncateSync(path, length);
  return path;
}

test("empty files, and files cut off before their first B-scan, are refused", () => {
  for (const extension of ["vol", "e2e", "dcm", "fda", "img", "oct", "tif", "xml", "zip"]) {
    assertRefused(written(`empty.${extension}`, ""), /empty/);
  }
  copyFileSync(filesIn(exported.optovue).sort()[1], join(scratch, "optovue.txt"));
  for (const format of Object.keys(exported)) {
    const name = format === "optovue" ? "optovue.oct" : `cut-${format}`;
    assertRefused(written(name, readFileSync(mainFile(format)).subarray(0, 9000)), /cut off/);
  }
});

test("oversized files are refused", () => {
  const starts = { vol: 3000, e2e: 88, "dicom-jpeg": 132, fda: 15, bioptigen: 6, ome: 8, zip: 30 };
  for (const [format, count] of Object.entries(starts)) {
    const start = readFileSync(mainFile(format)).subarray(0, count);
    if (format === "vol") start.writeInt32LE(1e6, 16);
    for (const gigabytes of [3, 100]) {
      assertRefused(written(`huge-${format}`, start, gigabytes * 2 ** 30), /limit|damaged|cut off/);
    }
  }
  assertRefused(written("huge.xml", "<HEDX>", 2 ** 33), /limit/);
  assertRefused(written("huge.img", "", 2 ** 33), /fit no protocol/);
});

test("deeply nested files are refused", () => {
  assertRefused(written("deep.xml", `<HEDX>${"<Series>".repeat(2e6)}`), /limit/);
  const closed = `<HEDX>${"<a>".repeat(4e5)}${"</a>".repeat(4e5)}</HEDX>`;
  assertRefused(written("closed.xml", closed), /no images/);
  const sequence = Buffer.from("0800182253510000fffffffffeff00e0ffffffff", "hex");
  const start = readFileSync(mainFile("dicom-jpeg")).subarray(0, 132);
  assertRefused(written("deep.dcm", Buffer.concat([start, Buffer.alloc(2e7, sequence)])), /nested/);
});

/** The B-scans of a simulated .vol, as NumPy saves them and as NRRD does with their scale. */
function asArrays(name) {
  const path = simulate(`${name}.vol`, { bscans: 9, width: 256, "span-mm": 4, "ez-area": 3 });
  const [{ um_across, um_deep, um_between }] = ezmap("info", path);
  const vol = readFileSync(path);
  const greys = Buffer.alloc(9 * 496 * 256);
  const stride = vol.readInt32LE(100) + 4 * 496 * 256;
  const first = 2048 + vol.readInt32LE(48) * vol.readInt32LE(52) + vol.readInt32LE(100);
  for (let at = 0; at < greys.length; ++at) {
    const offset = first + Math.floor(at / (496 * 256)) * stride + 4 * (at % (496 * 256));
    greys[at] = 255 * Math.min(vol.readFloatLE(offset), 1) ** 0.25;
  }
  const described = "{'descr': '|u1', 'fortran_order': False, 'shape': (9, 496, 256), }";
  const headers = {
    npy: `\x93NUMPY\x01\x00\x76\x00${described.padEnd(0x75)}\n`,
    nrrd: `NRRD0004\ntype: uint8\nsizes: 256 496 9\nspacings: ${um_across} ${um_deep} ${um_between}\nencoding: raw\n\n`,
  };
  return Object.entries(headers).map(([extension, header]) =>
    written(`${name}.${extension}`, Buffer.concat([Buffer.from(header, "latin1"), greys])),
  );
}

test("of one scan in two formats, the one with a scale counts", () => {
  const [bare, scaled] = asArrays("twice");
  const rows = ezmap("analyze", bare, scaled);
  assert.deepEqual(
    rows.map(({ source }) => source),
    [scaled],
  );
  assert.ok(Math.abs(rows[0].ez_area_mm2 / 3 - 1) < 0.15, `${rows[0].ez_area_mm2} mm²`);
});
