import assert from "node:assert/strict";
import { test } from "node:test";
import { startApp } from "./support/app.js";
import { area, bscanNumber, pressAll, smallEye } from "./support/grading.js";
import { focused, passesAxe, tabTo, textBox, work } from "./support/without_mouse.js";

test("menus, dialogs, fields and strokes share one focus", async (t) => {
  const app = await startApp(t, { options: "#workers=1" });
  await app.open(smallEye("eye.vol"));
  const { keyboard } = app.page;

  await t.test("a menu takes the focus, arrows move it, and Escape gives it back", async () => {
    await work(app, "Help");
    assert.equal(await focused(app), "Guided tour");
    await pressAll(app, "ArrowDown");
    assert.equal(await focused(app), "Keys");
    await pressAll(app, "ArrowUp", "ArrowUp");
    assert.equal(await focused(app), "About and self-test");
    await app.press("Tab");
    assert.equal(await focused(app), "Guided tour");
    await passesAxe(app);
    await app.press("Escape");
    assert.equal(await focused(app), "Help");
  });

  await t.test("a name is typed through an input method, and confirmed with Enter", async () => {
    await work(app, "Reader", "Reader's name…");
    assert.equal(await app.page.evaluate(() => document.activeElement.tagName), "INPUT");
    const ime = await app.page.context().newCDPSession(app.page);
    await keyboard.type("Reader ");
    await ime.send("Input.imeSetComposition", { text: "あ", selectionStart: 1, selectionEnd: 1 });
    // The Enter that chooses a letter is the input method's.
    await ime.send("Input.dispatchKeyEvent", {
      type: "rawKeyDown",
      key: "Enter",
      windowsVirtualKeyCode: 229,
    });
    await ime.send("Input.insertText", { text: "亜" });
    await app.settled();
    assert.equal(await app.control("Reader's name").inputValue(), "Reader 亜");
    await passesAxe(app);
    await app.screenshot("input-method");
    await app.press("Enter");
    assert.equal(await focused(app), "Reader: Reader 亜");
  });

  await t.test("Enter ends a stroke, and Space goes on in a review, from any button", async () => {
    const automatic = await area(app);
    await tabTo(app, "Report");
    for (const key of ["x", "s", "ArrowRight", "ArrowRight", "Enter"]) await keyboard.press(key);
    await app.settled();
    const erased = await area(app);
    assert.ok(erased < automatic);
    assert.equal(await app.page.getByRole("dialog").count(), 0);
    await pressAll(app, "ArrowRight", "ArrowRight");
    assert.equal(await area(app), erased);

    await app.press("r");
    const first = await bscanNumber(app);
    await app.press("Space");
    assert.equal(Math.abs((await bscanNumber(app)) - first), 1);
    await app.press("r");
  });

  await t.test("a button ends a stroke first, so that no export holds half of one", async () => {
    await pressAll(app, "Home", "s", "ArrowLeft", "ArrowLeft", "Space");
    const file = await app.download(() => work(app, "This scan's numbers: JSON"));
    await work(app, "Close");
    await pressAll(app, "ArrowLeft", "Escape");
    assert.equal(await area(app), JSON.parse(file.buffer).ez_area_mm2);
  });

  await t.test("the report prints to one page of PDF, and its dialog then closes", async () => {
    await work(app, "Report", "One-page report: Print");
    const paper = await app.page.context().newPage();
    await paper.setContent(await app.page.getAttribute("#printed", "srcdoc"));
    assert.ok((await paper.textContent("body")).includes((await area(app)).toFixed(2)));
    assert.equal((await paper.pdf()).toString("latin1").match(/\/Type \/Page\b/g).length, 1);
    await paper.close();

    await work(app, "Close");
    assert.equal(await focused(app), "Report");
    const closed = await app.picture("B-scan");
    await app.moveTo([1, 1]);
    assert.ok(closed.equals(await app.picture("B-scan")), "the dialog is gone without the mouse");
  });

  await t.test("PageDown reaches the last of the keys", async () => {
    await keyboard.type("?");
    await app.settled();
    assert.equal((await textBox(app, "This list")).height, 0);
    await pressAll(app, "PageDown", "PageDown");
    assert.ok((await textBox(app, "This list")).height > 12);
    await passesAxe(app);
    await app.press("Escape");
  });
});
