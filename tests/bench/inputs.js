// Simulated inputs, each written once.

import {
  closeSync,
  copyFileSync,
  fstatSync,
  mkdirSync,
  openSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { scratch, simulate } from "../cli/support/command.js";

const volumes = new Map();

export function volume(bscans, width, height = 496, visit = 0) {
  const name = `${bscans}x${width}x${height}-${visit}.vol`;
  const date = `${2020 + visit}-03-01`;
  const options = { bscans, width, height, visit, date, seed: 77, "ez-area": 12 - visit };
  if (!volumes.has(name)) volumes.set(name, simulate(name, options));
  return volumes.get(name);
}

export const trialVolume = () => volume(121, 1536);

/** B-scans, width and height: small, usual, a deep cube, and the most lines that a device scans. */
export const sizes = [
  [25, 512, 496],
  [121, 1536, 496],
  [128, 512, 1024],
  [512, 1536, 496],
];
export const sizeNames = sizes.map((size) => size.join(" x "));

/** An .ez.npy with an island in every 16 A-scans of every other B-scan. */
export function shatteredMap(bscans, width) {
  const header = `{'descr': '|u1', 'fortran_order': False, 'shape': (${bscans}, ${width}), }`;
  const states = Uint8Array.from(
    { length: bscans * width },
    (_, at) => Math.floor(at / width) % 2 === 0 && at % 16 < 9,
  );
  const path = join(scratch, "shattered.ez.npy");
  const start = Buffer.from(`\x93NUMPY\x01\0\x76\0${header.padEnd(117)}\n`, "latin1");
  writeFileSync(path, Buffer.concat([start, states]));
  return path;
}

let scansMade = 0;

/** Makes the file another scan by its last pixels, since copies of one scan count once. */
export function makeDistinct(path) {
  const file = openSync(path, "r+");
  const pixels = Float32Array.from({ length: 16 }, (_, bit) => (scansMade >> bit) & 1);
  scansMade += 1;
  writeSync(file, pixels, 0, pixels.byteLength, fstatSync(file).size - pixels.byteLength);
  closeSync(file);
}

/** A folder of so many scans like the trial volume. */
export function cohort(name, count) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  for (let each = 0; each < count; each++) {
    const path = join(folder, `${name}${each}.vol`);
    copyFileSync(trialVolume(), path);
    makeDistinct(path);
  }
  return folder;
}

export const tableRows = [100, 10_000, 100_000];

/** Five visits an eye, each measured twice. */
export function table(rows) {
  const lines = Array.from({ length: rows }, (_, row) => {
    const [eye, year] = [Math.floor(row / 5), row % 5];
    const area = (1 + (eye % 29)) * 0.9 ** year;
    return `E${eye},${year},${(area + Math.sin(row) / 4).toFixed(4)},${area.toFixed(4)}\n`;
  });
  const path = join(scratch, `${rows}.csv`);
  writeFileSync(path, `id,year,model,reader\n${lines.join("")}`);
  return path;
}
