// Agreement and rates from a table.

import { table, tableRows } from "./inputs.js";
import { commandCost, seconds, startProbedApp, timeOpening } from "./probes.js";

export async function* timeTables(scope) {
  yield ["A table's rows", ...tableRows];
  const tables = tableRows.map(table);
  const app = await startProbedApp(scope);
  const pages = [];
  for (const path of tables) pages.push(await timeOpening(app, path));
  yield ["Page: read, analysed and drawn", ...pages.map(({ drawnS }) => seconds(drawnS))];
  for (const [name, ...options] of [
    ["agree", "--a", "model", "--b", "reader", "--id", "id"],
    ["progress", "--id", "id", "--time", "year", "--value", "model"],
    ["progress --mixed", "--id", "id", "--time", "year", "--value", "model"],
  ]) {
    yield [
      `\`ezmap ${name}\``,
      ...tables.map((path) => commandCost([...name.split(" "), path, ...options])),
    ];
  }
}
