import assert from "node:assert/strict";
import { test } from "node:test";
import { startApp } from "./support/app.js";
import { area, clickAll, sees, smallEye } from "./support/grading.js";

/** Stands in for the browser's own dialog: it is cancelled once, and then gives a real file. */
function installPicker() {
  Object.defineProperty(navigator, "webdriver", { value: false });
  window.studyHandle = async () =>
    (await navigator.storage.getDirectory()).getFileHandle("trial.ezmap", { create: true });
  window.showSaveFilePicker = async () => {
    if (sessionStorage.asked) return window.studyHandle();
    sessionStorage.asked = true;
    throw new DOMException("", "AbortError");
  };
}

async function openSavedFile(app) {
  await app.page.evaluate(async () => {
    const chosen = new DataTransfer();
    chosen.items.add(await (await window.studyHandle()).getFile());
    const input = Object.assign(document.getElementById("open-files"), { files: chosen.files });
    input.dispatchEvent(new Event("change"));
  });
  assert.equal(await app.finished(), "done");
}

async function save(app, outcome, ...choices) {
  await clickAll(app, "Save", ...choices, "Save the study");
  const said = app.page.locator("#grading").getByText(outcome);
  const place = app.control("Choose where to save it…");
  // On a slow machine, the click is too long ago by the time that the file is ready.
  await said.or(place).first().waitFor({ state: "attached" });
  if (await place.count()) await app.click("Choose where to save it…");
  await said.waitFor({ state: "attached" });
  await app.finished();
}

const asksBeforeClosing = (app) => app.page.evaluate(() => window.onbeforeunload !== null);

test("only a written file counts as saved, and it may replace the open one", async (t) => {
  const prepare = (page) => page.addInitScript(installPicker);
  const app = await startApp(t, { options: "#workers=1", prepare });
  await app.open(
    [1, 2, 3].map((seed) => smallEye(`${seed}.vol`, { seed, date: `202${seed}-01-01` })),
  );
  await app.press("Delete");
  await save(app, "The study was not saved", "Include the images");
  assert.equal(await asksBeforeClosing(app), true);
  await sees(app, "Autosaved");
  await save(app, "The study is saved");
  assert.equal(await asksBeforeClosing(app), false);

  let corrected;
  await app.reload();
  await openSavedFile(app);
  // The second time, the images are read from the file that the first time wrote.
  for (let times = 0; times < 2; times++) {
    await app.press("v");
    await app.press("p");
    corrected = await area(app);
    await save(app, "The study is saved");
    assert.equal(await asksBeforeClosing(app), false);
    assert.equal(await area(app), corrected);
  }
  await app.reload();
  await openSavedFile(app);
  assert.equal(await area(app), corrected);
  assert.equal(await app.text("#notices"), "");
});
