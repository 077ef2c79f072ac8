// The main job, for a browser that Playwright does not drive. Such a browser has WebGL2 only with
// a display, and gives a `tab`: goto(url), evaluate(function, ...arguments), upload(selector,
// paths), press(text) and screenshot(path).

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ezmap, filesIn, rpVolume, scratch, simulate } from "../../cli/support/command.js";

/** The path of the first of these programs; empty without any, or without Xvfb. */
export function findProgram(...names) {
  const command = `command -v Xvfb >/dev/null && (${names.map((name) => `command -v ${name}`).join(" || ")})`;
  return spawnSync("sh", ["-c", command], { encoding: "utf8" }).stdout.trim();
}

export async function startDisplay() {
  const screen = spawn("Xvfb", "-displayfd 1 -screen 0 1400x900x24 -nolisten tcp".split(" "));
  const DISPLAY = `:${String(await once(screen.stdout, "data")).trim()}`;
  return { env: { ...process.env, DISPLAY }, stop: () => screen.kill() };
}

export async function until(check, what) {
  for (const endMs = Date.now() + 180_000; !(await check()); await sleep(100)) {
    assert.ok(Date.now() < endMs, `still waiting for ${what}`);
  }
}

const waitFor = (tab, selector) =>
  until(() => tab.evaluate((css) => document.querySelector(css) !== null, selector), selector);
const text = (tab, selector) =>
  tab.evaluate((css) => document.querySelector(css).textContent, selector);
const area = (tab) =>
  tab.evaluate(() => Number(document.querySelector("[data-key=ez_area_mm2]").dataset.value));

/** Returns what the page says of its lock. */
export async function load(tab, url) {
  await tab.goto("about:blank");
  await tab.goto(url);
  await waitFor(tab, "#results:not([data-state=loading])");
  return text(tab, "#privacy");
}

async function press(tab, keys) {
  await tab.press(keys);
  await waitFor(tab, "#canvas[data-busy=false]");
}

async function work(tab, ...names) {
  for (const name of names) {
    const focus = (wanted) => {
      const twins = [...document.querySelectorAll("#controls > [role=button]")];
      const twin = twins.find((each) => each.textContent === wanted);
      twin?.focus();
      return twin !== undefined;
    };
    await until(() => tab.evaluate(focus, name), name);
    await press(tab, "\n");
  }
}

async function open(tab, paths) {
  await tab.upload("#open-files", paths);
  await waitFor(tab, "#results[data-state=done]");
  await waitFor(tab, "#canvas[data-busy=false]");
}

/** These drivers have no say over downloads, so the file is taken as the page hands it over. */
async function saveStudy(tab) {
  await tab.evaluate(() => {
    const address = URL.createObjectURL;
    URL.createObjectURL = (file) => {
      const reader = new FileReader();
      reader.onload = () => Object.assign(window, { saved: reader.result.split(",")[1] });
      reader.readAsDataURL(file);
      return address(file);
    };
    HTMLAnchorElement.prototype.click = () => {};
  });
  await work(tab, "Save", "Save the study");
  await until(() => tab.evaluate(() => "saved" in window), "the study file");
  const path = join(scratch, "saved.ezmap");
  writeFileSync(path, await tab.evaluate(() => window.saved), "base64");
  return path;
}

/** Opens, corrects under a typed name, saves and reopens, without a request. */
export async function doMainJob(tab, server, browserName) {
  assert.equal(await load(tab, server.url), "Stays on this device", await text(tab, "#splash"));
  server.requests.length = 0;
  const real = existsSync(rpVolume);
  const scan = real ? join(rpVolume, "0005E7E0.xml") : simulate("eye.vol");
  await open(tab, real ? filesIn(rpVolume) : [scan]);
  const automatic = await area(tab);
  const [command] = ezmap("analyze", scan);
  assert.ok(Math.abs(automatic / command.ez_area_mm2 - 1) < 0.005, `${automatic} mm²`);

  await work(tab, "Reader", "Reader's name…");
  await press(tab, "Reader A");
  mkdirSync("build/screenshots", { recursive: true });
  await tab.screenshot(`build/screenshots/${browserName}.png`);
  await press(tab, "\n");
  await work(tab, "This B-scan…", "No EZ in this B-scan");
  const corrected = await area(tab);
  assert.ok(corrected < automatic);
  const study = await saveStudy(tab);
  assert.deepEqual(server.requests, []);
  assert.ok(Math.abs(ezmap("study", study)[0].ez_area_mm2 - corrected) < 1e-9);

  await tab.evaluate(() => Object.assign(window, { onbeforeunload: null }) && null);
  await load(tab, `${server.url}#workers=1`);
  await open(tab, [study]);
  assert.equal(await area(tab), corrected);
  assert.match(await text(tab, "#values"), /Reader A/);
}
