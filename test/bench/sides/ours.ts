import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import type { Frame } from 'playwright-core';
import { LocalShell } from '../../../extension/common/local-shell';
import { scriptedModelValues } from '../../support/agents';
import { shared } from '../../support/lifecycle';
import { sharedBackends } from '../../support/server';
import { until } from '../../support/until';
import { openWindow, type Window, type WindowOptions } from '../../support/workbench';
import { calm } from '../support/figures';
import { history, historyOnDisk, type Past } from '../support/history';
import { expect, expectAtLoad, inputTime, inputToPaint } from '../support/screen';
import { apiAt, type Api, type Side } from './side';

export const ROW = '.part.sidebar .monaco-list-row';

/** The extension in a window of the editor. What it shows has to be scrolled into view. */
export class Ours implements Side {
  readonly list;
  api!: Api;
  chat!: Frame;

  private constructor(readonly window: Window) {
    this.list = window.page.mainFrame();
  }

  /** A window that shows the Explorer, and has made none of our views yet. */
  static async window(options: WindowOptions = {}): Promise<Ours> {
    const window = await openWindow(options);
    const composer = { selector: 'textarea', inView: true, iframe: '#active-frame' };
    await expectAtLoad(window.page, 'composerShown', /purpose=webviewView/, composer);
    const card = { selector: '.card', inView: true, iframe: '#active-frame' };
    await expectAtLoad(window.page, 'cardShown', /^(?!.*purpose=).*extensionId=/, card);
    return new Ours(window);
  }

  get composer() {
    return this.chat.getByRole('textbox', { name: 'Message', exact: true });
  }

  /** Clicks our icon in the activity bar, and gives the time until the composer and the list were painted. */
  async reveal({ withList = true } = {}): Promise<{ composer: number; list: number; document: number }> {
    const icon = this.window.page.locator('.activitybar .action-label[aria-label^="Agent Canvas"]');
    const listed =
      withList &&
      (await expect(this.list, {
        selector: `${ROW}[aria-level="2"]:not([data-resource-name]) .custom-view-tree-node-item`,
      }));
    const clicked = await inputTime(this.list, () => icon.click());
    const list = listed ? await listed() : clicked;
    // Looking for the frame takes processor time, so it waits until the page has had its own.
    await calm();
    this.chat = await this.window.webview('chat', 'view');
    const [composer, document] = await this.chat.parentFrame()!.evaluate(async () => {
      // The editor's own mark: it has made the page's document, and nothing of ours has been fetched yet.
      const made = performance.getEntriesByType('mark').findLast(({ name }) => name.endsWith('wroteInnerContent'))!;
      return [await globalThis.composerShown, performance.timeOrigin + made.startTime];
    });
    return { composer: composer - clicked, list: list - clicked, document: document - clicked };
  }

  /** From the command to the first card. */
  async openCanvas(): Promise<number> {
    await calm();
    const asked = Date.now();
    await this.window.execute('agentCanvas.openCanvas');
    await calm();
    const painted = await (await this.window.panel()).parentFrame()!.evaluate(() => globalThis.cardShown);
    await this.window.execute('workbench.action.closeAllEditors');
    return painted - asked;
  }

  /** The next window starts from the Explorer and an empty chat. */
  async close(): Promise<void> {
    await this.window.execute('agentCanvas.newConversation');
    await this.window.execute('workbench.view.explorer');
    // Leaving the page would lose both changes.
    await this.window.reload('editor');
    await this.window.close();
  }

  async startServer(): Promise<void> {
    await this.window.execute('agentCanvas.startServer');
  }

  async connect(): Promise<void> {
    this.api = apiAt((await (await sharedBackends()).managed.connect()).address);
  }

  async rowOf(title: string) {
    const row = this.list.locator(ROW, { hasText: title });
    const tree = this.list.locator('.part.sidebar .monaco-list').first();
    await tree.press('Home');
    const down = () => this.window.page.keyboard.press('ArrowDown');
    // The editor handles a key some time after it is pressed, so the focus may pass the row unseen.
    await until(async () => (await row.isVisible()) || down(), `the row of ${title}`);
    await down();
    return row;
  }

  async goHome(): Promise<void> {
    await this.window.execute('agentCanvas.newConversation');
    await this.chat.locator('.transcript').waitFor({ state: 'detached' });
  }

  said = (text: string) => ({ selector: '.transcript', text, inView: true });

  working = (text: string) => ({ selector: `${ROW}:has(.codicon-loading)`, text, inView: true });

  async warm(): Promise<void> {}

  async reachFirst({ first }: Past): Promise<number> {
    const transcript = this.chat.locator('.transcript');
    await transcript.focus();
    return inputToPaint(this.chat, () => transcript.press('Home'), this.chat, this.said(first));
  }

  async loadWhole(conversation: Past): Promise<void> {
    await this.reachFirst(conversation);
    await this.chat.locator('.transcript').press('End');
  }

  async reachOldest({ title }: Past): Promise<number> {
    const tree = this.list.locator('.part.sidebar .monaco-list').first();
    await tree.press('Home');
    return inputToPaint(this.list, () => tree.press('End'), this.list, { selector: ROW, text: title, inView: true });
  }
}

/** How many conversations have rows in the library, or whether the one with this id has. */
export function indexed(id = '%'): number {
  using library = new DatabaseSync(join(new LocalShell().home, 'library', 'library-1.sqlite'), { readOnly: true });
  return library.prepare('SELECT count(*) AS n FROM conversations WHERE state IS NOT NULL AND id LIKE ?').get(id)!
    .n as number;
}

/** A user whose server has the history, and whose library has yet to see it. */
export const newcomer = shared(async () => {
  const { root } = await historyOnDisk();
  const ours = await Ours.window({ folder: root });
  await ours.reveal({ withList: false });
  return ours;
});

/** The same user once the library has caught up. */
export const settledIn = shared(async () => {
  const ours = await newcomer();
  const { window } = ours;
  await window.execute('agentCanvas.startServer');
  await window.execute('agentCanvas.addModel', await scriptedModelValues());
  await until(() => indexed() >= history.length, 'the library', 600_000);
  await ours.close();
});

/** Gives `use` a window with our views shown and the server running, and closes it after. */
export async function inOurs<T>(use: (ours: Ours) => Promise<T>, options?: WindowOptions): Promise<T> {
  await settledIn();
  const ours = await Ours.window({ folder: (await historyOnDisk()).root, ...options });
  await ours.startServer();
  await ours.connect();
  await ours.reveal();
  const result = await use(ours);
  await ours.close();
  return result;
}
