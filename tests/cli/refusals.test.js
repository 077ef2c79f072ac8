// What is no upright retinal B-scan gets no measurement, and a reason.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { crc32, deflateSync } from "node:zlib";
import { dataPath, ezmap, needs, run, scratch, simulate } from "./support/command.js";

const [width, height, fundusSide] = [512, 496, 768];

function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  const framed = Buffer.alloc(body.length + 8);
  framed.writeUInt32BE(data.length);
  body.copy(framed, 4);
  framed.writeUInt32BE(crc32(body), body.length + 4);
  return framed;
}

function writePng(greyAt) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const rows = new Uint8ClampedArray((width + 1) * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) rows[y * (width + 1) + x + 1] = greyAt(x, y);
  }
  const path = join(scratch, "picture.png");
  const chunks = [
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND", Buffer.alloc(0)),
  ];
  writeFileSync(path, Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), ...chunks]));
  return path;
}

const vol = readFileSync(simulate("line.vol", { bscans: 1, width }));
const fundus = (x, y) => vol[2048 + (y + 136) * fundusSide + x + 128];
const bscan = (x, y) => 255 * vol.readFloatLE(vol.length - 4 * ((height - y) * width - x)) ** 0.25;
const bytes = createHash("shake256", { outputLength: width * height }).digest();
const noise = (x, y) => bytes[y * width + x];

function assertRefused(path, reason) {
  const { status, stdout, stderr } = run("analyze", path, "--scale", "17,3.87", "--json");
  assert.equal(status, 1);
  assert.match(stdout + stderr, reason);
  assert.doesNotMatch(stdout, /ez_max_width_um": ?\d/);
}

test("a B-scan in a picture is measured", () => {
  const [found] = ezmap("analyze", writePng(bscan), "--scale", "17,3.87");
  assert.ok(found.ez_max_width_um > 2000 && found.ez_max_width_um < 4000);
});

test("the same upside down is refused as such", () => {
  assertRefused(
    writePng((x, y) => bscan(x, height - 1 - y)),
    /upside down/,
  );
});

test("the same in black on white measures as in white on black", () => {
  const widthOf = (greyAt) =>
    ezmap("analyze", writePng(greyAt), "--scale", "17,3.87")[0].ez_max_width_um;
  const grey = (x, y) => Math.round(Math.min(bscan(x, y), 255));
  assert.equal(
    widthOf((x, y) => 255 - grey(x, y)),
    widthOf(grey),
  );
});

test("a fundus image is refused as one", () =>
  assertRefused(writePng(fundus), /fundus photograph/));

for (const [name, greyAt] of Object.entries({
  "a black picture": () => 0,
  "a grey picture": () => 128,
  "a white picture": () => 255,
  noise,
  "a blink": (x, y) => noise(x, y) / 6,
  "a gradient": (_, y) => y / 2,
  "a striped picture": (x, y) => 100 + 90 * Math.sin(y / 4) + noise(x, y) / 8,
  "one bright bar": (x, y) => (Math.abs(y - 250) < 35 ? 170 : 10) + noise(x, y) / 8,
  "a B-scan on its side": (x, y) => bscan(y, Math.min(x, height - 1)),
})) {
  test(`${name} is refused`, () => assertRefused(writePng(greyAt), /No retina was found/));
}

test("another device's B-scans are measured, and flagged", needs("optovue-bscans"), () => {
  const results = ezmap("analyze", dataPath("optovue-bscans"), "--each-image");
  assert.equal(results.length, 6);
  for (const { flags } of results) assert.ok(flags.includes("untrained_device"));
});
