// Many trial volumes: the page's memory, and the command's use of a second core.

import { filesIn } from "../cli/support/command.js";
import { cohort, makeDistinct } from "./inputs.js";
import {
  megabytes,
  peakPageMb,
  runCommand,
  seconds,
  startProbedApp,
  timeOpening,
} from "./probes.js";

export async function* timeCohort(scope) {
  yield ["A cohort of 121 x 1536 x 496 volumes", "Measured", "Target"];
  const ten = cohort("first", 10);
  const onCores = (cores) => runCommand(["analyze", ten], ["taskset", "-c", cores]).wallS;
  const [oneS, twoS] = [onCores("0"), onCores("0,1")];
  yield ["Command, 10 volumes, on one core and on two", `${seconds(oneS)}, ${seconds(twoS)}`, ""];
  yield ["Gain from the second core", `${(oneS / twoS).toFixed(2)} times`, "1.8 times"];

  const app = await startProbedApp(scope);
  app.page.setDefaultTimeout(0);
  const first = await timeOpening(app, filesIn(ten));
  const firstMb = await peakPageMb(app);
  yield ["Page, 10 volumes", `${seconds(first.doneS)}, ${megabytes(firstMb)}`, ""];
  let restS = 0;
  // The same ten files again and again, as a hundred would fill the disk.
  for (let round = 0; round < 9; round++) {
    filesIn(ten).forEach(makeDistinct);
    restS += (await timeOpening(app, filesIn(ten))).doneS;
  }
  const allMb = await peakPageMb(app);
  yield ["Page, 90 more", `${seconds(restS)}, ${megabytes(allMb)}`, ""];
  yield ["Growth of peak memory a volume", `${((allMb - firstMb) / 90).toFixed(1)} MB`, "6 MB"];
}
