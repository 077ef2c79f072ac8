// A trial's study file in the command and the page. EZMAP_TRIAL names one that is written already.

import { statSync } from "node:fs";
import { join } from "node:path";
import { scratch, writeTrial } from "../cli/support/command.js";
import {
  commandCost,
  megabytes,
  peakPageMb,
  seconds,
  startProbedApp,
  timeOpening,
} from "./probes.js";

export async function* timeTrial(scope) {
  yield ["720 scans of 121 x 1536, three gradings each", "Measured", "Target"];
  const study = process.env.EZMAP_TRIAL ?? writeTrial(720);
  yield ["The study file", megabytes(statSync(study).size / 1e6), ""];
  const jobs = {
    "study --all-gradings --csv": [
      "study",
      study,
      "--all-gradings",
      "--csv",
      join(scratch, "all.csv"),
    ],
    "study --out": ["study", study, "--out", join(scratch, "out")],
    "study --save": ["study", study, "--save", join(scratch, "copy.ezmap")],
    progress: ["progress", study],
    agree: ["agree", study],
  };
  for (const [name, words] of Object.entries(jobs))
    yield [`\`${name}\``, commandCost(words), "1000 MB"];

  const app = await startProbedApp(scope);
  app.page.setDefaultTimeout(0);
  const { drawnS } = await timeOpening(app, [study]);
  yield [
    "Page, opening it",
    `${seconds(drawnS)}, ${megabytes(await peakPageMb(app))}`,
    "3 s, 1500 MB",
  ];
}
