import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import {
  ezmap,
  filesIn,
  needsRpVolume,
  rpVolume,
  scratch,
  simulate,
} from "../cli/support/command.js";
import { startApp } from "./support/app.js";
import { bscanNumber } from "./support/grading.js";

const near = (found, expected, fraction) =>
  assert.ok(Math.abs(found / expected - 1) <= fraction, `${found} is not near ${expected}`);

test("the real RP volume, dropped, gives the command's area", needsRpVolume, async (t) => {
  const app = await startApp(t);
  assert.equal(await app.state(), "idle");
  const browser = await app.page.context().newCDPSession(app.page);
  const data = { items: [], files: filesIn(rpVolume), dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await browser.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data });
  }
  assert.equal(await app.finished(), "done");
  const untouched = await app.screenshot("rp-volume");
  await app.moveTo([1, 1]);
  assert.ok(untouched.equals(await app.page.screenshot()), "the layout settles without input");

  const page = await app.values();
  const [command] = ezmap("analyze", join(rpVolume, "0005E7E0.xml"));
  near(page.ez_area_mm2, 24.63, 0.1);
  for (const key of ["ez_area_mm2", "ez_max_width_um", "os_thickness_um", "os_volume_mm3"]) {
    near(page[key], command[key], 0.005);
  }
  assert.match(await app.text("#notices [data-kind=error]"), /0D234280\.xml: .*(missing|not )/);
  assert.match(await app.text(), /WebAssembly/);
});

test("the simulated eye is labelled, and can be explored", async (t) => {
  const app = await startApp(t);
  await app.screenshot("empty");
  await app.click("Try a simulated eye");
  assert.equal(await app.finished(), "done");
  assert.ok((await app.values()).ez_area_mm2 > 1);
  assert.match(await app.text("#flags"), /simulated/i);
  await app.click("ETDRS grid");
  await app.screenshot("simulated");

  const bscan = () => bscanNumber(app);
  const atFovea = await bscan();
  await app.press("ArrowUp");
  assert.equal(await bscan(), atFovea + 1);
  await app.moveTo(await app.point("B-scan"));
  await app.page.mouse.wheel(0, 300);
  await app.settled();
  assert.equal(await bscan(), atFovea - 2);
  await app.click("En face map", 0.5, 0.2);
  assert.ok((await bscan()) > atFovea + 5, "the map moves the B-scan");

  const fitted = await app.picture("B-scan");
  await app.drag(
    "B-scan",
    [
      [0.5, 0.5],
      [0.55, 0.6],
      [0.6, 0.7],
    ],
    "right",
  );
  assert.notDeepEqual(await app.picture("B-scan"), fitted);
  await app.press("0");
  assert.deepEqual(await app.picture("B-scan"), fitted);

  const seen = new Set();
  for (let layer = 0; layer < 7; layer++) {
    await app.press("m");
    seen.add((await app.screenshot(`layer-${layer}`)).toString("base64"));
  }
  assert.equal(seen.size, 7);

  const frames = () => app.page.getAttribute("#canvas", "data-frames");
  await app.page.waitForTimeout(600);
  const before = await frames();
  await app.page.waitForTimeout(1000);
  assert.equal(await frames(), before, "an idle page draws nothing");
});

test("a bad file is named, and what was open stays open", async (t) => {
  const app = await startApp(t, { options: "#workers=1" });
  const good = simulate("good.vol");
  await app.open(good);
  const before = await app.values();

  const cut = join(scratch, "<b>cut.vol");
  writeFileSync(cut, readFileSync(good).subarray(0, 3000));
  assert.equal(await app.open(cut), "error");
  assert.ok((await app.text("#notices")).includes(basename(cut)));
  assert.deepEqual(await app.values(), before);

  assert.equal(await app.open([cut, simulate("larger.vol", { "ez-area": 12, seed: 2 })]), "done");
  near((await app.values()).ez_area_mm2, 12, 0.1);

  await app.open(good);
  assert.match(await app.text("#notices"), /open already/);
  assert.equal(await app.page.locator("#cohort p").count(), 2);

  await app.click("Cohort");
  await app.click("Sort by EZ area");
  await app.click("Sort by EZ area");
  assert.match(await app.text("#controls"), /larger\.vol.*good\.vol/);
  const table = await app.download(() => app.click("Save CSV"));
  assert.equal(table.buffer.toString().trim().split("\n").length, 3);
  assert.doesNotMatch(table.buffer.toString(), /good\.vol/);

  const others = await startApp(t, { options: "#workers=3" });
  await others.open(good);
  assert.deepEqual(await others.values(), before, "the number of workers changes nothing");
});

test("images without a scale give no mm² until it is entered", needsRpVolume, async (t) => {
  const xml = readFileSync(join(rpVolume, "0005E7E0.xml"), "utf8");
  const names = [...xml.matchAll(/(\w+\.tif)</g)].map((match) => match[1]).slice(11, 22);
  const images = names.map((name, index) => ({
    name: `b${index + 1}.tif`,
    mimeType: "image/tiff",
    buffer: readFileSync(join(rpVolume, name)),
  }));
  const app = await startApp(t);
  assert.equal(await app.open(images), "done");
  assert.equal((await app.values()).ez_area_mm2, undefined);
  assert.doesNotMatch(await app.text("#controls"), /\d mm²/);
  await app.screenshot("no-scale");

  await app.type("Across, µm per pixel", "10,887");
  await app.type("Deep, µm per pixel", "3.867");
  await app.type("Between B-scans, µm", "232.27");
  await app.click("Apply");
  await app.finished();
  for (const { name, buffer } of images) writeFileSync(join(scratch, name), buffer);
  const paths = images.map(({ name }) => join(scratch, name));
  const [command] = ezmap("analyze", ...paths, "--scale", "10.887,3.867,232.27");
  near((await app.values()).ez_area_mm2, command.ez_area_mm2, 0.005);
});

test("an analysis can be cancelled and started again", async (t) => {
  const app = await startApp(t, { options: "#workers=1" });
  await app.page.setInputFiles("#open-files", simulate("long.vol", { bscans: 193 }));
  await app.page.waitForSelector("#status >> text=/25 %/", { state: "attached" });
  await app.control("Cancel").dispatchEvent("click");
  await app.finished();
  assert.equal((await app.values()).ez_area_mm2, undefined);
  await app.click("Analyse");
  await app.finished();
  near((await app.values()).ez_area_mm2, 6, 0.1);
});

test("a lost GL context comes back with the same picture", async (t) => {
  const app = await startApp(t);
  await app.open(simulate("eye.vol"));
  await app.press("Home");
  const before = await app.picture("En face map");
  await app.page.evaluate(async () => {
    const canvas = document.getElementById("canvas");
    const event = (name) => new Promise((done) => canvas.addEventListener(name, done));
    const loser = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
    loser.loseContext();
    await event("webglcontextlost");
    setTimeout(() => loser.restoreContext());
    await event("webglcontextrestored");
  });
  await app.settled();
  assert.deepEqual(await app.picture("En face map"), before);
});
