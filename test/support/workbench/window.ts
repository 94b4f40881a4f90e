import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Frame, Page } from 'playwright-core';
import { name, publisher } from '../../../package.json';
import { runPath } from '../scratch';
import { until } from '../until';
import type { Driver } from './driver';

const THEMES = {
  light: { setting: 'Light Modern', className: 'vs' },
  dark: { setting: 'Dark Modern', className: 'vs-dark' },
  'high-contrast': { setting: 'Default High Contrast', className: 'hc-black' },
};

export const themes = Object.keys(THEMES) as (keyof typeof THEMES)[];

/** Where screenshots and the logs of failed tests go. */
export const resultPath = (file: string) =>
  join(runPath('ROOT'), '.cache', 'test-results', file.replace(/[^\w.-]+/g, '-'));

/** One window of the editor, with the packaged extension installed. */
export class Window {
  /** Runs a function in the extension host. It is sent as text, so it sees only its arguments; values travel as JSON. */
  readonly evaluate: Driver['evaluate'];
  private logs = '';

  constructor(
    readonly page: Page,
    private readonly driver: Driver,
  ) {
    this.evaluate = driver.evaluate.bind(driver);
  }

  /** Resolves once the extension is active. */
  async ready(): Promise<void> {
    this.logs = await this.evaluate(({ logs }) => logs);
  }

  /** Runs a command by its id, and waits for it to end: do not await one that asks a question. */
  async execute(command: string, ...args: unknown[]): Promise<void> {
    await this.evaluate(
      async ({ vscode }, [id, rest]) => {
        await vscode.commands.executeCommand(id, ...rest);
      },
      [command, args] as const,
    );
  }

  /** Runs a command as a user does, by its title in the palette, such as `Agent Canvas: Show Log`. */
  async runCommand(title: string): Promise<void> {
    await this.execute('workbench.action.quickOpen', `>${title}`);
    await this.pick(title);
  }

  /** Chooses the first row of the open quick pick that holds `text`. */
  async pick(text: string | RegExp): Promise<void> {
    // A closed list keeps its rows, and the next list reuses them for other items.
    await this.page.locator('.quick-input-list .monaco-list-row:visible', { hasText: text }).first().click();
  }

  /** Fills in the open input box and accepts it. */
  async enter(text: string): Promise<void> {
    const input = this.page.locator('.quick-input-box input');
    await input.fill(text);
    await input.press('Enter');
  }

  /** Reveals the chat in the sidebar. A frame ends when its view is hidden or the window reloads: ask again then. */
  async chat(): Promise<Frame> {
    await this.execute('agentCanvas.chat.focus');
    return this.webview('chat', 'view');
  }

  /** The tab with the board, automations and settings, once a command has opened it. */
  panel(): Promise<Frame> {
    return this.webview('panel');
  }

  /** The visible webview that shows `webview/<entry>/main.tsx`, in an editor tab or a view, once it has rendered. */
  webview(entry: string, place: 'tab' | 'view' = 'tab'): Promise<Frame> {
    const matches = async (frame: Frame) =>
      (frame.parentFrame()?.url().includes('purpose=webviewView') ?? false) === (place === 'view') &&
      (await frame.locator(`body:has(> script[src$="/${entry}.js"]) > #root > *`).count()) > 0 &&
      (await (await frame.frameElement()).isVisible()) &&
      (await (await frame.parentFrame()!.frameElement()).isVisible());
    return until(async () => {
      for (const frame of this.page.frames()) if (await matches(frame)) return frame;
    }, `the ${entry} webview`);
  }

  /** The browser's reload may lose the latest change of layout. The editor's own command saves it first. */
  async reload(by: 'browser' | 'editor' = 'browser'): Promise<void> {
    const reloadWindow = () =>
      this.evaluate(
        ({ vscode }) => void setTimeout(() => vscode.commands.executeCommand('workbench.action.reloadWindow')),
      );
    await this.driver.outlive(by === 'editor' ? reloadWindow : () => this.page.reload());
    await this.ready();
  }

  async setTheme(theme: keyof typeof THEMES): Promise<void> {
    const { setting, className } = THEMES[theme];
    await this.evaluate(
      ({ vscode }, value) => vscode.workspace.getConfiguration().update('workbench.colorTheme', value, true),
      setting,
    );
    await this.page.locator(`.monaco-workbench.${className}`).waitFor();
    const stale = `body[data-vscode-theme-kind]:not(.vscode-${theme})`;
    await until(
      async () => !(await Promise.all(this.page.frames().map((frame) => frame.locator(stale).count()))).some(Boolean),
      'the theme to reach webviews',
    );
  }

  async setSidebarWidth(width: number): Promise<void> {
    const box = (await this.page.locator('.part.sidebar').boundingBox())!;
    const y = box.y + box.height / 2;
    await this.page.mouse.move(box.x + box.width, y);
    await this.page.mouse.down();
    await this.page.mouse.move(box.x + width, y, { steps: 2 });
    await this.page.mouse.up();
    await this.page.mouse.move(0, 0);
  }

  /** Saves `<name>.png` among the test results, and gives its path. */
  async screenshot(title: string): Promise<string> {
    const path = resultPath(`${title}.png`);
    await this.page.screenshot({ path });
    return path;
  }

  /** What the extension has written to its output channel since the window last loaded. */
  log(): string {
    const file = join(this.logs, `${publisher}.${name}`, 'Agent Canvas.log');
    return existsSync(file) ? readFileSync(file, 'utf8') : '';
  }

  /** Leaves the page first: a tab that just vanishes keeps its extension host waiting for it to come back. */
  async close(): Promise<void> {
    if (this.page.isClosed()) return;
    try {
      await this.driver.outlive(() => this.page.goto('about:blank'));
    } finally {
      await this.page.close();
      this.driver.close();
    }
  }
}

/** Fails on any violation that axe finds in a webview. Rules about a whole page do not apply to a part of the editor. */
export async function assertAccessible(frame: Frame): Promise<void> {
  await frame.evaluate(readFileSync(createRequire(__filename).resolve('axe-core/axe.min.js'), 'utf8'));
  const violations = await frame.evaluate(async () => {
    // A page is transparent, and axe would take what lies behind it for white.
    const behind = window.parent.location.search.includes('purpose=webviewView') ? 'sideBar' : 'editor';
    document.documentElement.style.background = `var(--vscode-${behind}-background)`;
    const off = { enabled: false };
    const rules = { region: off, 'landmark-one-main': off, 'page-has-heading-one': off };
    const results = await globalThis.axe.run({ rules, iframes: false, preload: false });
    return results.violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`),
    );
  });
  assert.deepEqual(violations, []);
}
