// On Chromium's software adapter, which is far too slow for more than a few B-scans.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { simulate } from "../cli/support/command.js";
import { launchChromium, startApp } from "./support/app.js";
import { serveSite, siteFolder } from "./support/site_server.js";

const flags = ["--enable-unsafe-webgpu"];
const context = { serviceWorkers: "block" };
const forced = "#gpu=force&workers=1";
const eye = simulate("few.vol", { bscans: 4, width: 384 });
const backend = (app) => app.page.getAttribute("#results [data-backend]", "data-backend");

/** Keeps the last grading that a worker sent: per B-scan, nine arrays after their lengths. */
const recordLines = (page) =>
  page.addInitScript(() => {
    window.Worker = class extends Worker {
      constructor(...given) {
        super(...given);
        this.addEventListener("message", ({ data }) => {
          const grading = data.header && JSON.parse(data.header).grading;
          if (grading?.origin.model_name) window.lastGrading = data.buffers.at(-1);
        });
      }
    };
  });

const linesOf = (app) =>
  app.page.evaluate(() => {
    const rows = [];
    const view = new DataView(window.lastGrading);
    for (let at = 0, array = 0; at < view.byteLength; array = (array + 1) % 9) {
      const count = view.getUint32(at, true);
      for (let each = 0; array < 5 && each < count; each++) {
        rows.push(view.getFloat32(at + 4 + 4 * each, true));
      }
      at += 4 + count * (array < 5 ? 4 : 1);
    }
    return rows;
  });

test("WebGPU agrees with WebAssembly, and losing it midway loses no result", async (t) => {
  const plain = await startApp(t, { flags, context, prepare: recordLines });
  await plain.open(eye);
  assert.equal(await backend(plain), "WebAssembly", "a software adapter is not used unasked");

  const app = await startApp(t, { flags, context, options: forced, prepare: recordLines });
  await app.open(eye);
  assert.equal(await backend(app), "WebGPU");
  assert.equal(await app.text("#privacy"), "Stays on this device");
  const [expected, found] = [await linesOf(plain), await linesOf(app)];
  assert.deepEqual(found.map(Number.isFinite), expected.map(Number.isFinite), "the same gaps");
  const errors = expected.map((row, at) => Math.abs(row - found[at])).filter(Number.isFinite);
  assert.ok(errors.length > 4 * 384 * 3);
  const meanPx = errors.reduce((a, b) => a + b) / errors.length;
  t.diagnostic(`mean difference of the lines: ${meanPx} px`);
  assert.ok(meanPx < 0.1);

  // The device is destroyed as the next scan's first commands reach it.
  await app.page.workers()[0].evaluate(() => {
    GPUDevice.prototype.createCommandEncoder = new Proxy(GPUDevice.prototype.createCommandEncoder, {
      apply(create, device, given) {
        device.destroy();
        return create.apply(device, given);
      },
    });
  });
  const other = simulate("other.vol", { bscans: 4, width: 384, seed: 2 });
  assert.equal(await app.open(other), "done");
  assert.equal(await backend(app), "WebAssembly");
  assert.match(await app.text("#notices"), /goes on in WebAssembly/);
  await plain.open(other);
  assert.deepEqual(await app.values(), await plain.values());
});

test("a driver that computes wrongly is never used", async (t) => {
  const faultyDriver = `
    GPUQueue.prototype.submit = () => {};
  `;
  const worker = readFileSync(join(siteFolder, "analysis_worker.js"), "utf8");
  const list = readFileSync(join(siteFolder, "site_files.js"), "utf8");
  const sized = (text) => `"analysis_worker.js","use":"bytes","bytes":${Buffer.byteLength(text)}`;
  const replaced = {
    "analysis_worker.js": faultyDriver + worker,
    "site_files.js": list.replace(sized(worker), sized(faultyDriver + worker)),
  };
  const app = await startApp(t, { flags, context, options: forced, replaced });
  assert.equal(await app.open(eye), "done");
  assert.equal(await backend(app), "WebAssembly");
  await app.click("Help");
  await app.click("About and self-test");
  assert.match(await app.text("#controls"), /WebGPU failed: .*differ/);
});

test("no operator of any network falls back to the CPU", async (t) => {
  // A network of one NonZero, which WebGPU lacks, shows that a fallback is noticed.
  const control =
    "CAg6MAoPCgF4EgF5IgdOb25aZXJvEgFnWg8KAXgSCgoICAESBAoCCAJiCQoBeRIECgIIB0IECgAQEQ==";
  const server = await serveSite({ "index.html": "", control: Buffer.from(control, "base64") });
  const browser = await launchChromium(flags);
  t.after(() => browser.close().then(server.stop));
  const page = await browser.newPage();
  await page.goto(server.url);
  const networks = readdirSync(siteFolder).filter((name) => name.endsWith(".onnx"));
  assert.ok(networks.length >= 5);
  const refused = await page.evaluate(
    async (names) => {
      const ort = await import("./ort.jspi.bundle.min.mjs");
      ort.env.wasm.numThreads = 1;
      const found = [];
      for (const name of names) {
        const extra = { session: { disable_cpu_ep_fallback: "1" } };
        await ort.InferenceSession.create(name, { executionProviders: ["webgpu"], extra }).catch(
          (error) => found.push(`${name}: ${error.message}`),
        );
      }
      return found;
    },
    [...networks, "control"],
  );
  assert.equal(refused.length, 1, refused.join("\n"));
  assert.match(refused[0], /^control: .*fallback/);
});
