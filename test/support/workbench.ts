import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BrowserContext } from 'playwright-core';
import { pack } from '../../config/scripts/vsix.mjs';
import { name, publisher, version } from '../../package.json';
import { cleanUps, shared } from './lifecycle';
import { runPath } from './scratch';
import { launchBrowser } from './workbench/browser';
import { CodeServer, writeSettings } from './workbench/code-server';
import { Driver } from './workbench/driver';
import { resultPath, Window } from './workbench/window';

export { assertAccessible, themes, type Window } from './workbench/window';

export interface WindowOptions {
  /** A folder or a `.code-workspace` file. Without one the window is empty. */
  folder?: string;
  /** The user's settings. They return to the defaults when a window opens with no other open. */
  settings?: Record<string, unknown>;
  /** Added to this window's extension host, such as `{ AGENT_CANVAS_HOME: scratchHome() }` for a new user. */
  env?: Record<string, string>;
  /** SecretStorage lives in the browser, and windows share one unless they are given `await anotherBrowser()`. */
  browser?: BrowserContext;
}

export const packagedExtension = shared(async () => {
  const vsix = join(runPath('RUN'), 'agent-canvas.vsix');
  await pack(vsix);
  return vsix;
});

const editor = shared(
  async () => CodeServer.start(await packagedExtension()),
  (server) => server.stop(),
);
const chromium = shared(launchBrowser, (browser) => browser.close());

/** The folder in which the editor unpacked the VSIX. */
export const installedExtension = async () =>
  join((await editor()).profile, 'extensions', `${publisher}.${name}-${version}`);

/** The same editor as seen from another laptop. */
export async function anotherBrowser(): Promise<BrowserContext> {
  const context = await (
    await chromium()
  ).newContext({
    viewport: { width: 1400, height: 900 },
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  context.setDefaultTimeout(60_000);
  return context;
}

const usualBrowser = shared(anotherBrowser);
const opened: Window[] = [];
const openWindows = () => opened.filter(({ page }) => !page.isClosed());

/** Opens a window and waits for the extension. It closes at the end of the top-level `describe`. */
export async function openWindow({ folder, settings, env, browser }: WindowOptions = {}): Promise<Window> {
  const [server, context] = await Promise.all([editor(), browser ?? usualBrowser()]);
  if (settings || openWindows().length === 0) writeSettings(server.profile, settings);

  const driver = new Driver();
  const window = new Window(await context.newPage(), driver);
  opened.push(window);
  const extensionEnvironment = JSON.stringify({ ...env, AGENT_CANVAS_TEST_DRIVER: driver.address });
  await window.page.goto(server.urlOf(folder, { extensionEnvironment }));
  await window.ready();
  return window;
}

cleanUps.suite.add(() => Promise.all(openWindows().map((window) => window.close())));

cleanUps.failure.add(async (test) => {
  for (const [position, window] of openWindows().entries()) {
    const title = `${test.slice(0, 120)} ${position + 1}`;
    const saved = await window.screenshot(title).catch(String);
    writeFileSync(resultPath(`${title}.log`), window.log());
    console.log(`      Screenshot, beside the extension's log: ${saved}`);
  }
});
