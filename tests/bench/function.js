// Registering microperimetry to a scan that is open, on the real pairs under EZMAP_DATA.

import { existsSync } from "node:fs";
import { dataPath, filesIn } from "../cli/support/command.js";
import { milliseconds, readProbe, seconds, startProbedApp, timeOpening } from "./probes.js";

export async function* timeFunction(scope) {
  yield ["Eye", "From choosing its MAIA files to `done`", "Of that, computing", "Longest task"];
  for (const eye of ["atrophy-1", "atrophy-2", "healthy"]) {
    const folder = dataPath(`structure-function/${eye}`);
    if (!existsSync(folder)) continue;
    const app = await startProbedApp(scope);
    await app.open(filesIn(`${folder}/oct`));
    await app.page.evaluate(() => window.probe.timersMs.splice(0));
    const { doneS, longestTaskMs } = await timeOpening(app, filesIn(`${folder}/maia`));
    const { timersMs } = await readProbe(app);
    const computingMs = timersMs.reduce((sum, each) => sum + each, 0);
    const longestMs = Math.max(longestTaskMs, ...timersMs);
    yield [eye, seconds(doneS), milliseconds(computingMs), milliseconds(longestMs)];
    await app.page.close();
  }
}
