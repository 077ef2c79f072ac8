import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { ezmap, simulate } from "../cli/support/command.js";
import { startApp } from "./support/app.js";

const shape = { "width-mm": 3, width: 256, "ez-area": 1 };
// More than one of DOCTAD's blocks.
const eye = simulate("small.vol", { ...shape, bscans: 10, "span-mm": 1.6 });
const shown = (app, key) => app.page.getAttribute(`#results [data-${key}]`, `data-${key}`);

async function assertEqualsCommand(app, scan, ...options) {
  const [expected] = ezmap("analyze", scan, ...options);
  const values = await app.values();
  assert.equal(await shown(app, "model"), expected.model);
  assert.ok(expected.ez_area_mm2 > 0);
  for (const key of ["ez_area_mm2", "ez_area_sd_mm2", "os_thickness_um"]) {
    assert.equal(key in values, expected[key] !== null, key);
    assert.ok(Math.abs((values[key] ?? 0) - expected[key]) <= 0.005 * expected[key], key);
  }
}

async function choose(app, from, to) {
  await app.click(`Method: ${from}`);
  await app.click(to);
  assert.equal(await app.finished(), "done");
}

test("each method, and one's own models, give in the page what the command gives", async (t) => {
  const app = await startApp(t, { options: "#workers=1&method=unet" });
  await app.open(eye);
  await assertEqualsCommand(app, eye, "--method", "unet");
  await choose(app, "U-Net", "Hybrid");
  await assertEqualsCommand(app, eye, "--method", "hybrid");
  await choose(app, "Hybrid", "DOCTAD");
  await assertEqualsCommand(app, eye, "--method", "doctad");
  await app.click("Sectors");
  assert.match(await app.text("#controls"), /fovea was not found.*lies on the centre of the scan/s);
  await app.choose("Map layer", "Outer segments in 3D");
  assert.match(await app.text("#controls"), /no such values/);
  await app.click("Method: DOCTAD");
  await app.screenshot("methods");
  await app.press("Escape");

  await app.open("models/default_locator.onnx");
  assert.match(await app.text("#notices"), /gives n × 8 × n × n.*Expected.*n × 10 × n × n/);
  await app.open({ name: "cut.onnx", mimeType: "", buffer: Buffer.from("no model") });
  assert.match(await app.text("#notices"), /cut\.onnx: This is no ONNX model/);
  assert.equal(await shown(app, "method"), "doctad");

  // The same weights with an empty doc string appended, and so with another hash.
  const tracer = "models/default_tracer.onnx";
  const twin = eye.replace(/small\.vol$/, "twin.onnx");
  writeFileSync(twin, Buffer.concat([readFileSync(tracer), Buffer.from([0x32, 0])]));
  assert.equal(await app.open([tracer, twin]), "done");
  await assertEqualsCommand(app, eye, "--model", tracer, "--model", twin);
});

test("the published networks run on WebGPU", async (t) => {
  // Oedema breaks the U-Net's lines, so that the window network runs too.
  const small = { "width-mm": 2, bscans: 2, "span-mm": 0.4, oedema: 1 };
  const tiny = simulate("tiny.vol", { ...shape, ...small });
  const app = await startApp(t, {
    flags: ["--enable-unsafe-webgpu"],
    context: { serviceWorkers: "block" },
    options: "#gpu=force&workers=1&method=doctad",
  });
  await app.open(tiny);
  assert.equal(await shown(app, "backend"), "WebGPU");
  await assertEqualsCommand(app, tiny, "--method", "doctad");
  await choose(app, "DOCTAD", "Hybrid");
  assert.equal(await shown(app, "backend"), "WebGPU");
  await assertEqualsCommand(app, tiny, "--method", "hybrid");
});
