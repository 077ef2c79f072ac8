// Safari's engine, as WebKitGTK, through its WebDriver on loopback.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { scratch } from "../cli/support/command.js";
import { doMainJob, findProgram, load, startDisplay, until } from "./support/other_browsers.js";
import { serveSite, siteFolder } from "./support/site_server.js";

const program = findProgram("WebKitWebDriver");
const skip = !program && "WebKitWebDriver or Xvfb is not installed";

async function freePort() {
  const holder = createServer().listen(0, "127.0.0.1");
  await once(holder, "listening");
  const { port } = holder.address();
  await once(holder.close(), "close");
  return port;
}

async function startWebKit(t) {
  const display = await startDisplay();
  const port = await freePort();
  const env = { ...display.env, XDG_DATA_HOME: scratch, XDG_CACHE_HOME: scratch };
  const driver = spawn(program, [`--port=${port}`], { env, stdio: "ignore" });
  let base = `http://127.0.0.1:${port}`;
  async function call(method, path, body) {
    const response = await fetch(base + path, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    assert.ok(response.ok, `${path}: ${JSON.stringify(value)}`);
    return value;
  }
  t.after(async () => {
    await call("DELETE", "").catch(() => {});
    driver.kill();
    display.stop();
  });
  await until(() => call("GET", "/status").catch(() => false), "the driver");
  base += `/session/${(await call("POST", "/session", { capabilities: {} })).sessionId}`;
  await call("POST", "/window/rect", { width: 1280, height: 800 });

  const enter = "\uE007";
  return {
    goto: (url) => call("POST", "/url", { url }),
    evaluate: (act, ...args) =>
      call("POST", "/execute/sync", { script: `return (${act})(...arguments)`, args }),
    async upload(selector, paths) {
      const found = await call("POST", "/element", { using: "css selector", value: selector });
      await call("POST", `/element/${Object.values(found)[0]}/value`, { text: paths.join("\n") });
    },
    press(text) {
      const actions = [...text.replace("\n", enter)].flatMap((value) => [
        { type: "keyDown", value },
        { type: "keyUp", value },
      ]);
      return call("POST", "/actions", { actions: [{ type: "key", id: "keys", actions }] });
    },
    screenshot: async (path) => writeFileSync(path, await call("GET", "/screenshot"), "base64"),
  };
}

test("WebKit does the main job, and confirms a lock only where there is one", {
  skip,
}, async (t) => {
  const tab = await startWebKit(t);
  const server = await serveSite();
  t.after(() => server.stop());
  await doMainJob(tab, server, "webkit");

  // Each trial fails, as if the server were gone, but no policy is the cause.
  const lock = readFileSync(join(siteFolder, "lock.js"), "utf8")
    .replace("document.head.append(meta);", (line) => " ".repeat(line.length))
    .replace("fetch(ownAddress)", "Promise.reject(0)");
  const unlocked = await serveSite({ "lock.js": lock });
  t.after(() => unlocked.stop());
  assert.equal(await load(tab, `${unlocked.url}#workers=1`), "Lock not confirmed");
});
