import type { Frame, Page } from 'playwright-core';

/** Something on a page: an element that matches `selector`, and holds `text` if that is given. */
export interface Sight {
  selector: string;
  text?: string;
  /** It has to be visible and inside the viewport. Without this it need only be in the page. */
  inView?: boolean;
  /** Looks in this frame of the page, once there is one. */
  iframe?: string;
}

/** Runs in the page. Resolves to the time just after the first frame that has the sight was painted. */
export function whenPainted({ selector, text = '', inView, iframe }: Sight): Promise<number> {
  const holds = (element: Element) => element.textContent.includes(text);
  const isInView = (element: Element): boolean => {
    const inner = text && [...element.children].findLast(holds);
    if (inner) return isInView(inner);
    const { top, bottom } = element.getBoundingClientRect();
    return element.checkVisibility({ visibilityProperty: true }) && bottom > 0 && top < innerHeight;
  };
  const deadline = Date.now() + 120_000;
  return new Promise((resolve, reject) => {
    const look = () => {
      if (Date.now() > deadline) return reject(new Error(`Never saw ${selector} with "${text}".`));
      const root = iframe ? document.querySelector<HTMLIFrameElement>(iframe)?.contentDocument : document;
      if (![...(root?.querySelectorAll(selector) ?? [])].some((found) => holds(found) && (!inView || isInView(found))))
        return requestAnimationFrame(look);
      // The task that follows an animation frame's callbacks runs once that frame has been laid out and painted.
      void scheduler.postTask(() => resolve(Date.now()), { priority: 'user-blocking' });
    };
    requestAnimationFrame(look);
  });
}

/** Starts to look before the input is given. The result is a function, which waits for the time of the paint. */
export async function expect(frame: Frame, sight: Sight): Promise<() => Promise<number>> {
  const watch = await frame.evaluateHandle(`({ painted: (${String(whenPainted)})(${JSON.stringify(sight)}) })`);
  return () => watch.evaluate(({ painted }) => painted);
}

/** Has every new document whose address matches keep, as `globalThis[name]`, the promise of when it first showed this. */
export function expectAtLoad(page: Page, name: string, address: RegExp, sight: Sight) {
  const watch = `globalThis.${name} = (${String(whenPainted)})(${JSON.stringify(sight)})`;
  return page.addInitScript(`if (${String(address)}.test(location.href)) ${watch};`);
}

/** Gives a real click or key press, and returns when the browser received it, however late the page handled it. */
export async function inputTime(frame: Frame, give: () => Promise<void>): Promise<number> {
  const watch = await frame.evaluateHandle(() => ({
    given: new Promise<number>((resolve) => {
      const note = ({ timeStamp }: Event) => resolve(Date.now() - (performance.now() - timeStamp));
      for (const type of ['pointerdown', 'keydown']) addEventListener(type, note, { capture: true, once: true });
    }),
  }));
  await give();
  return watch.evaluate(({ given }) => given);
}

/** From an input in one frame to a sight in the same or another. */
export async function inputToPaint(input: Frame, give: () => Promise<void>, output: Frame, sight: Sight) {
  const painted = await expect(output, sight);
  const given = await inputTime(input, give);
  return (await painted()) - given;
}

/** Records how long each key press took to be painted, and the page's tasks of over 50 ms. */
export async function watchResponse(frame: Frame) {
  const watch = await frame.evaluateHandle(() => {
    const seen = { keys: [] as number[], longTasks: [] as number[] };
    const onKey = ({ timeStamp }: Event) =>
      requestAnimationFrame(() =>
        scheduler.postTask(() => seen.keys.push(performance.now() - timeStamp), { priority: 'user-blocking' }),
      );
    addEventListener('keydown', onKey, { capture: true });
    const observer = new PerformanceObserver((list) =>
      seen.longTasks.push(...list.getEntries().map(({ duration }) => duration)),
    );
    observer.observe({ type: 'longtask' });
    return async () => {
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      removeEventListener('keydown', onKey, { capture: true });
      observer.disconnect();
      return seen;
    };
  });
  return () => watch.evaluate((end) => end());
}
