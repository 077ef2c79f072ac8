import assert from "node:assert/strict";
import { test } from "node:test";
import { startApp } from "./support/app.js";
import {
  anotherPage,
  area,
  clickAll,
  nameReader,
  pressAll,
  screenText,
  sees,
  smallEye,
} from "./support/grading.js";

const eye = smallEye("eye.vol");
const options = "#workers=1";
const storedLabels = (app) =>
  app.page.evaluate(async () => {
    const opening = indexedDB.open("ezmap-work");
    // Only the page may create it.
    opening.onupgradeneeded = () => opening.transaction.abort();
    await new Promise((resolve) =>
      Object.assign(opening, { onsuccess: resolve, onerror: resolve }),
    );
    if (opening.error) return [];
    const reading = opening.result.transaction("labels").objectStore("labels").getAll();
    opening.result.close();
    await new Promise((resolve) => reading.addEventListener("success", resolve));
    return reading.result;
  });

test("two readers' tabs keep their own work, also when a third erases it", async (t) => {
  const one = await startApp(t, { options });
  const two = await anotherPage(one);
  const areas = {};
  for (const [app, reader, keys] of [
    [one, "Reader A", ["Delete"]],
    [two, "Reader B", ["p", "p"]],
  ]) {
    await app.open(eye);
    await nameReader(app, reader);
    await pressAll(app, ...keys);
    await sees(app, "Autosaved");
    areas[reader] = await area(app);
  }
  assert.equal((await storedLabels(one)).length, 2);
  await two.page.close();

  await one.reload();
  await one.open(eye);
  await nameReader(one, "Reader B");
  await sees(one, "work by Reader A on this scan");
  await one.screenshot("two-offers");
  await clickAll(one, "Gradings", "Restore: Reader A", "Restore");
  await one.finished();
  for (const [reader, its] of Object.entries(areas)) {
    await one.click(reader);
    assert.equal(await area(one), its);
  }
  assert.match(await screenText(one), /Reader: Reader B/);
  await one.screenshot("disputed");

  const three = await anotherPage(one);
  await clickAll(three, "Reader", "Erase stored work…", "Erase everything");
  await sees(three, "no longer holds any work");
  for (let tries = 0; (await storedLabels(one)).length < 2; tries++) {
    assert.ok(tries < 100, "the open work is stored again");
    await one.page.waitForTimeout(100);
  }

  await clickAll(one, "Reader: Reader B", "Erase stored work…", "Erase everything");
  await sees(one, "no longer holds any work");
  assert.doesNotMatch(await screenText(one), /Autosaved/);
  assert.deepEqual(await storedLabels(one), []);
});
