// Drives the built site as a user would: widgets are found by their accessible names, and worked
// with the real mouse and keyboard.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { chromium } from "playwright-core";
import { serveSite } from "./site_server.js";

const timeoutMs = 180_000;

export function launchChromium(flags = []) {
  const find = "command -v chromium || command -v chromium-browser || command -v google-chrome";
  const executablePath =
    process.env.EZMAP_CHROMIUM ?? execFileSync("sh", ["-c", find], { encoding: "utf8" }).trim();
  const quiet = ["--disable-quic", "--disable-background-networking", "--disable-sync"];
  return chromium.launch({ executablePath, args: [...quiet, ...flags] });
}

const browsers = new Map();

/** Starting a browser takes seconds, so a file's tests share it, each in a profile of its own. */
function borrowBrowser(test, flags = []) {
  const key = flags.join(" ");
  const shared = browsers.get(key) ?? { browser: launchChromium(flags), users: 0 };
  browsers.set(key, shared);
  shared.users++;
  const closeIfUnused = async () => {
    if (shared.users > 0 || browsers.get(key) !== shared) return;
    browsers.delete(key);
    await (await shared.browser).close();
  };
  test.after(async () => {
    if (--shared.users > 0) return;
    for (const profile of (await shared.browser).contexts()) await profile.close();
    setTimeout(closeIfUnused, 300);
  });
  return shared.browser;
}

export class App {
  constructor(page, server) {
    this.page = page;
    this.server = server;
    this.errors = [];
    page.setDefaultTimeout(timeoutMs);
    page.on("pageerror", (error) => this.errors.push(error.stack ?? String(error)));
    // So every test of every feature also fails on a request after loading.
    page.on("request", (request) => {
      if (request.isNavigationRequest() && request.url().startsWith(server.url)) this.quiet = false;
    });
    page.on("response", (response) => {
      const url = response.url();
      if (this.quiet && url.startsWith("http")) this.errors.push(`A request reached ${url}`);
    });
  }

  async load(options = "") {
    await this.page.goto(this.server.url + options);
    await this.loaded();
  }

  async reload() {
    await this.page.reload();
    await this.loaded();
  }

  async loaded() {
    await this.page.waitForSelector("#results:not([data-state=loading])", { state: "attached" });
    this.quiet = (await this.text("#privacy")) === "Stays on this device";
    if (await this.page.isHidden("#splash")) await this.settled();
  }

  /** Waits until the viewer has drawn all that the last input caused. */
  async settled() {
    await this.page.waitForSelector("#canvas[data-busy=false]", { state: "attached" });
    assert.deepEqual(this.errors, []);
  }

  /** Waits for the analysis to end, and returns `done` or `error`. */
  async finished() {
    const ended = "#results[data-state=done], #results[data-state=error]";
    await this.page.waitForSelector(ended, { state: "attached" });
    await this.settled();
    return this.state();
  }

  async open(paths) {
    await this.page.setInputFiles("#open-files", paths);
    return this.finished();
  }

  state() {
    return this.page.getAttribute("#results", "data-state");
  }

  /** The selected scan's numbers, by key. */
  values() {
    return this.page.$$eval("#results [data-key][data-value]", (all) =>
      Object.fromEntries(all.map(({ dataset }) => [dataset.key, Number(dataset.value)])),
    );
  }

  /** All text of the live region, or of the screen. */
  text(selector = "#results") {
    return this.page.textContent(selector);
  }

  control(name, role) {
    const all = this.page.locator("#controls");
    const named = (each) => all.getByRole(each, { name, exact: true });
    const roles = role ? [role] : ["button", "checkbox", "textbox", "img"];
    return roles
      .map(named)
      .reduce((a, b) => a.or(b))
      .first();
  }

  /** The screen position of a point of a widget, given as fractions of its size. */
  async point(name, x = 0.5, y = 0.5) {
    let box = await this.control(name).boundingBox({ timeout: 30_000 });
    if (box.width * box.height === 0) {
      // It is scrolled out of sight, and the focus brings it back.
      await this.control(name).focus();
      await this.settled();
      box = await this.control(name).boundingBox();
    }
    return [box.x + box.width * x, box.y + box.height * y];
  }

  async moveTo(point) {
    await this.page.mouse.move(...point);
    await this.settled();
  }

  async click(name, x, y) {
    await this.moveTo(await this.point(name, x, y));
    await this.page.mouse.down();
    await this.page.mouse.up();
    await this.settled();
  }

  /** Drags through [x, y] fractions of a widget. */
  async drag(name, path, button = "left") {
    for (const [index, [x, y]] of path.entries()) {
      await this.moveTo(await this.point(name, x, y));
      if (index === 0) await this.page.mouse.down({ button });
      await this.settled();
    }
    await this.page.mouse.up({ button });
    await this.settled();
  }

  async press(keys) {
    await this.page.keyboard.press(keys);
    await this.settled();
  }

  async type(name, text) {
    await this.click(name);
    await this.page.keyboard.down("Control");
    await this.press("a");
    await this.page.keyboard.up("Control");
    await this.press("Backspace");
    await this.page.keyboard.type(text);
    await this.settled();
  }

  /** In a combo box. */
  async choose(name, option) {
    await this.click(new RegExp(`^${name}: `));
    await this.click(option);
  }

  async paste(text) {
    await this.page.evaluate((cells) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", cells);
      dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }, text);
    await this.settled();
  }

  /** The file that an action saves. */
  async download(action) {
    const [saved] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return { name: saved.suggestedFilename(), buffer: await readFile(await saved.path()) };
  }

  async picture(name) {
    return this.page.screenshot({ clip: await this.control(name).boundingBox() });
  }

  /** Into build/screenshots, for people to look at. */
  async screenshot(name) {
    mkdirSync("build/screenshots", { recursive: true });
    return this.page.screenshot({ path: `build/screenshots/${name}.png` });
  }
}

/** A loaded page in a fresh profile, closed when the test ends. */
export async function startApp(test, { options, flags, context, replaced, prepare } = {}) {
  const server = await serveSite(replaced);
  const browser = await borrowBrowser(test, flags);
  test.after(() => server.stop());
  const profile = await browser.newContext({ viewport: { width: 1280, height: 720 }, ...context });
  const app = new App(await profile.newPage(), server);
  await prepare?.(app.page);
  await app.load(options);
  return app;
}
