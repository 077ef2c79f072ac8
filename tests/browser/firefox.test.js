import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { doMainJob, findProgram, startDisplay } from "./support/other_browsers.js";
import { serveSite } from "./support/site_server.js";

const executablePath = findProgram("firefox-esr", "firefox");
const skip = !executablePath && "Firefox or Xvfb is not installed";

test("Firefox does the main job, locked, and reopens what it saved", { skip }, async (t) => {
  const display = await startDisplay();
  const server = await serveSite();
  let browser;
  t.after(async () => {
    await browser?.close();
    display.stop();
    server.stop();
  });
  browser = await puppeteer.launch({
    browser: "firefox",
    executablePath,
    headless: false,
    timeout: 120_000,
    defaultViewport: { width: 1280, height: 720 },
    env: display.env,
  });
  const page = await browser.newPage();
  page.setDefaultTimeout(180_000);
  const tab = {
    goto: (url) => page.goto(url),
    evaluate: (...call) => page.evaluate(...call),
    upload: async (selector, paths) => (await page.$(selector)).uploadFile(...paths),
    press: (text) => (text === "\n" ? page.keyboard.press("Enter") : page.keyboard.type(text)),
    screenshot: (path) => page.screenshot({ path }),
  };
  await doMainJob(tab, server, "firefox");
});
