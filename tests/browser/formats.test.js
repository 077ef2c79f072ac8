import assert from "node:assert/strict";
import { copyFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { everyExport, ezmap, filesIn, scratch } from "../cli/support/command.js";
import { startApp } from "./support/app.js";

const exported = everyExport();

/** Runs in a worker: taking in the bytes of crash.vol ends as a trap in its reader would. */
function trapOnCrashFile() {
  const { slice } = Blob.prototype;
  File.prototype.slice = function (...range) {
    if (this.name === "crash.vol") {
      Uint8Array.prototype.set = () => {
        throw new WebAssembly.RuntimeError("unreachable");
      };
    }
    return slice.apply(this, range);
  };
}

test("containers and codecs give the command's area, and a crash costs one file", async (t) => {
  const app = await startApp(t);
  const crashing = join(scratch, "crash.vol");
  copyFileSync(filesIn(exported.vol)[0], crashing);

  for (const format of ["e2e", "dicom-jpeg2000", "zip"]) {
    if (format !== "e2e") await app.reload();
    for (const worker of app.page.workers()) await worker.evaluate(trapOnCrashFile);
    assert.equal(await app.open([crashing, ...filesIn(exported[format])]), "done");
    await app.screenshot(`format-${format}`);
    const [command] = ezmap("analyze", exported[format]);
    const ratio = (await app.values()).ez_area_mm2 / command.ez_area_mm2;
    assert.ok(Math.abs(ratio - 1) <= 0.005, `${format}: ${ratio} of the command's area`);
    assert.match(await app.text("#notices [data-kind=error]"), /crash\.vol: .*crashed/);
  }
});

test("a .vol that is cut off within the EZ says so beside its area", async (t) => {
  const app = await startApp(t);
  const path = join(scratch, "cut.vol");
  copyFileSync(filesIn(exported.vol)[0], path);
  truncateSync(path, Math.round(0.55 * statSync(path).size));
  assert.equal(await app.open([path]), "done");
  await app.screenshot("format-cut-off");
  assert.match(await app.text("#results [data-key=ez_area_mm2]"), /≥/);
  assert.match(await app.text(), /B-scans are missing/);
});
