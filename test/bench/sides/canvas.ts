import type { Page } from 'playwright-core';
import { cleanUps, shared } from '../../support/lifecycle';
import { anotherBrowser } from '../../support/workbench';
import { resultPath } from '../../support/workbench/window';
import type { Past } from '../support/history';
import { expect, expectAtLoad, type Sight } from '../support/screen';
import { canvasStack } from './canvas-stack';
import { readEnd, type Api, type Side } from './side';

export const byId = (id: string) => `[data-testid="${id}"]`;

/** A user who has finished onboarding and has refused telemetry. Its cache is kept from page to page. */
const browser = shared(async () => {
  const { url, key } = (await canvasStack()).address;
  const context = await anotherBrowser();
  context.setDefaultTimeout(180_000);
  await context.addInitScript((stored) => location.protocol === 'http:' && Object.assign(localStorage, stored), {
    'openhands-onboarded': '1',
    'analytics-consent': 'false',
    'openhands-telemetry-consent': 'denied',
    'openhands-telemetry-first-use': 'true',
    'openhands-backends': JSON.stringify([
      { id: 'default-local', name: 'Local', host: url, apiKey: key, kind: 'local' },
    ]),
  });
  cleanUps.failure.add((title) => context.pages()[0]?.screenshot({ path: resultPath(`${title} Agent Canvas.png`) }));
  return context;
});

/** A tab with Agent Canvas. What it shows need only be in the page, and not scrolled into view. */
export class Canvas implements Side {
  readonly list;
  readonly chat;
  readonly composer;

  private constructor(
    readonly page: Page,
    private readonly url: string,
    readonly api: Api,
  ) {
    this.list = this.chat = page.mainFrame();
    this.composer = page.getByTestId('chat-input');
  }

  /** An empty tab. It is closed before ours is timed, since it polls. */
  static async tab(): Promise<Canvas> {
    const [{ address, api }, context] = await Promise.all([canvasStack(), browser()]);
    for (const left of context.pages()) await left.close();
    const page = await context.newPage();
    await expectAtLoad(page, 'composerShown', /^http/, { selector: byId('chat-input') });
    await expectAtLoad(page, 'listShown', /^http/, { selector: byId('conversation-card') });
    return new Canvas(page, address.url, api);
  }

  /** Loads a page, and gives the times at which its composer and its list were painted. */
  async load(path = '/'): Promise<{ composer: number; list: number }> {
    await this.page.goto(this.url + path, { waitUntil: 'commit' });
    await this.composer.waitFor();
    return this.page.evaluate(async () => ({
      composer: await globalThis.composerShown,
      list: await globalThis.listShown,
    }));
  }

  async rowOf(title: string) {
    const row = this.page.getByTestId('conversation-card-title').filter({ hasText: title }).first();
    await row.scrollIntoViewIfNeeded();
    return row;
  }

  async goHome(): Promise<void> {
    await this.page.getByTestId('sidebar-conversations-link').click();
    await this.page.getByTestId('chat-scroll-container').waitFor({ state: 'detached' });
  }

  said = (text: string) => ({ selector: byId('chat-scroll-container'), text });

  working = (text: string) => ({
    selector: `${byId('conversation-card')}:has(${byId('conversation-status-working')})`,
    text,
  });

  async warm(conversation: Past): Promise<void> {
    await readEnd(this.api, conversation);
  }

  reachFirst({ first }: Past): Promise<number> {
    return this.repeatUntil(
      this.said(first),
      (selector) => {
        const scroller = document.querySelector(selector)!;
        scroller.scrollTop = scroller.scrollTop === 0 ? 1 : 0;
      },
      byId('chat-scroll-container'),
    );
  }

  async loadWhole(conversation: Past): Promise<void> {
    await this.reachFirst(conversation);
    await this.page.getByTestId('chat-scroll-container').evaluate((all) => all.scrollTo({ top: all.scrollHeight }));
  }

  reachOldest({ title }: Past): Promise<number> {
    const press = (selector: string) => document.querySelector<HTMLElement>(selector)?.click();
    return this.repeatUntil(
      { selector: byId('conversation-panel'), text: title },
      press,
      byId('load-more-conversations'),
    );
  }

  /** It loads a page at a time, so the gesture is repeated within the page, sooner than a hand could. */
  private async repeatUntil(sight: Sight, gesture: (selector: string) => void, selector: string): Promise<number> {
    const painted = await expect(this.chat, sight);
    const [began, timer] = await this.page.evaluate<number[]>(
      `[Date.now(), setInterval(${String(gesture)}, 30, ${JSON.stringify(selector)})]`,
    );
    const ended = await painted();
    await this.page.evaluate((id) => clearInterval(id), timer);
    return ended - began;
  }
}

/** Gives `use` a tab that has loaded, and closes it after. */
export async function inCanvas<T>(use: (canvas: Canvas) => Promise<T>, path?: string): Promise<T> {
  const stack = await canvasStack();
  await stack.start();
  await stack.automationsReady();
  const canvas = await Canvas.tab();
  await canvas.load(path);
  const result = await use(canvas);
  await canvas.page.close();
  return result;
}
