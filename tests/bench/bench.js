// Prints every timing as Markdown tables. Usage: bench.js [PART...]. Run nothing else beside it.

import { availableParallelism, cpus } from "node:os";
import { timeCohort } from "./cohort.js";
import { timeCommand } from "./command.js";
import { timeFeatures } from "./features.js";
import { timeFormats } from "./formats.js";
import { timeFunction } from "./function.js";
import { timeMethods } from "./methods.js";
import { timeTables } from "./tables.js";
import { timeTrial } from "./trial.js";
import { timeVolume } from "./volume.js";

const parts = {
  volume: timeVolume,
  methods: timeMethods,
  features: timeFeatures,
  command: timeCommand,
  formats: timeFormats,
  function: timeFunction,
  tables: timeTables,
  cohort: timeCohort,
  trial: timeTrial,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
if (!chosen.every((name) => name in parts)) {
  console.error(`The parts are: ${Object.keys(parts).join(", ")}`);
  process.exit(2);
}

console.log(`${availableParallelism()} cores of ${cpus()[0].model.trim()}, no GPU`);
for (const name of chosen) {
  const cleanUps = [];
  const rows = parts[name]({ after: (cleanUp) => cleanUps.push(cleanUp) });
  const { value: head } = await rows.next();
  console.log(`\n| ${head.join(" | ")} |\n|${"---|".repeat(head.length)}`);
  try {
    for await (const row of rows) console.log(`| ${row.join(" | ")} |`);
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}
