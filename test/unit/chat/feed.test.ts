import assert from 'node:assert/strict';
import { setImmediate as tick } from 'node:timers/promises';
import * as fc from 'fast-check';
import { Feed } from '../../../extension/canvas/chat/feed';
import { Emitter } from '../../../extension/common/events';
import { applyPatch, NOTHING, remembered, rowIn } from '../../../webview/chat/state/patches';
import { groupAt } from '../../../webview/chat/transcript/groups';
import { until } from '../../support/until';

const entriesOf = ({ rows }) => [...rows.values()].flatMap((page) => [...page]);

const row = (position, text = '') => ({ id: `row-${position}`, seq: position, turn: 1, kind: 'agent', text });

/** A conversation whose reads take a few ticks, so that changes land in the middle of them. */
class Source {
  id = 'one';
  draft;
  followers = 0;
  rowChanges = new Emitter();
  onDidChangeRows = this.rowChanges.event;
  onDidChange = new Emitter().event;

  constructor(count) {
    this.all = Array.from({ length: count }, (_, position) => row(position));
  }

  follow() {
    this.followers++;
    return { dispose: () => this.followers-- };
  }

  async rows(from, count) {
    const first = Math.min(this.all.length, from ?? Math.max(0, this.all.length - count));
    const page = { first, total: this.all.length, rows: this.all.slice(first, first + count) };
    await tick();
    await tick();
    return page;
  }

  put(position, text) {
    this.all[position] = row(position, text);
    this.rowChanges.fire({ kind: 'put', position, row: this.all[position] });
  }

  write(draft) {
    this.draft = draft;
    this.rowChanges.fire({ kind: 'draft', draft });
  }

  cut(count) {
    this.all.length = Math.min(count, this.all.length);
    this.rowChanges.fire({ kind: 'reset' });
  }
}

function watch(source) {
  const page = { known: NOTHING, patches: [] };
  const send = (patch) => {
    page.patches.push(patch);
    page.known = applyPatch(page.known, JSON.parse(JSON.stringify(patch)));
  };
  return Object.assign(page, {
    feed: new Feed(source, { detail: () => ({}), send, fail: assert.ifError, batchMs: 0 }),
  });
}

const text = fc.string({ unit: 'grapheme', maxLength: 5 });
const step = fc.oneof(
  text.map((said) => (source) => source.put(source.all.length, said)),
  fc.tuple(fc.nat(400), text).map(
    ([at, said]) =>
      (source) =>
        source.put(Math.min(at, source.all.length), said),
  ),
  text.map((more) => (source) => source.write({ id: 'a', text: (source.draft?.text ?? '') + more, reasoning: more })),
  fc
    .option(text, { nil: undefined })
    .map((said) => (source) => source.write(said === undefined ? said : { id: 'b', text: said, reasoning: '' })),
  fc.nat(400).map((count) => (source) => source.cut(count)),
  fc.nat(400).map((position) => (_source, feed) => feed.load(position)),
  fc.constant(() => tick()),
  fc.constant(() => new Promise((resolve) => setTimeout(resolve, 1))),
);

describe('Patches to a chat', () => {
  it('leave the page agreeing with the conversation, whatever happens during a read', async () => {
    const property = fc.asyncProperty(
      fc.nat(350),
      fc.array(step, { maxLength: 40, size: 'max' }),
      async (count, steps) => {
        const source = new Source(count);
        const page = watch(source);
        for (const act of steps) await act(source, page.feed);
        source.put(source.all.length, 'the last row');
        while (rowIn(page.known.rows, source.all.length - 1)?.text !== 'the last row') await tick();
        page.feed.dispose();
        assert.equal(page.known.total, source.all.length);
        assert.deepEqual(page.known.draft, source.draft);
        for (const [position, known] of entriesOf(page.known)) assert.deepEqual(known, source.all[position]);
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 150 });
  });

  it('are refused after a gap, until one starts over', async () => {
    await fc.assert(
      fc.property(fc.nat(50), fc.integer({ min: 1, max: 50 }), (applied, arrived) => {
        const known = { ...NOTHING, number: applied };
        assert.equal(applyPatch(known, { number: arrived, total: 0 }) !== undefined, arrived === applied + 1);
        assert.equal(applyPatch(remembered(known), { number: arrived, total: 0 }), undefined);
        assert.equal(applyPatch(known, { number: 0, total: 3 }).total, 3);
      }),
      { seed: 7 },
    );
  });

  it('begin with one page of 10,000 rows, then carry a burst of text once, in one patch', async () => {
    const source = new Source(10_000);
    source.draft = { id: 'a', text: 'Earlier text. ', reasoning: '' };
    const page = watch(source);
    await until(() => page.patches.length, 'the first page');
    assert.equal(page.patches[0].rows.length, 100);
    for (const word of ['one ', 'two ', 'three']) source.write({ ...source.draft, text: source.draft.text + word });
    await until(() => page.patches.length > 1, 'the burst');
    page.feed.dispose();
    assert.deepEqual(page.patches.slice(1), [
      {
        conversation: 'one',
        number: 1,
        total: 10_000,
        draft: { id: 'a', text: [14, 'one two three'], reasoning: [0, ''] },
      },
    ]);
  });

  it('stop, and let go of the conversation, however often chats come and go', async () => {
    const source = new Source(5);
    const pages = Array.from({ length: 200 }, () => watch(source));
    for (const { feed } of pages) feed.dispose();
    const last = watch(source);
    source.put(5, 'news');
    await until(() => last.known.total === 6, 'the one chat that is left');
    last.feed.dispose();
    assert.equal(source.followers, 0);
    assert.deepEqual(
      pages.flatMap(({ patches }) => patches),
      [],
    );
  });

  it('never make the page hold more than a bounded number of rows', () => {
    let known = NOTHING;
    for (let number = 0; number < 30; number++) {
      const rows = Array.from({ length: 1000 }, (_, index) => [number * 1000 + index, row(index)]);
      known = applyPatch(known, { number, total: 30_000, rows });
    }
    assert.equal(entriesOf(known).length, 12_000);
    assert.equal(entriesOf(remembered(known)).length, 100);
  });
});

describe('Groups of steps', () => {
  const tool = { kind: 'tool', tool: 'command' };

  it('fold neighbouring calls and thoughts, and leave diffs, replies and lone calls in view', () => {
    const rows = [row(0), tool, { kind: 'thought' }, tool, { ...tool, diff: {} }, tool, row(6)];
    const firsts = rows.map((_, position) => groupAt((at) => rows[at], position)?.first);
    assert.deepEqual(firsts, [undefined, 1, 1, 1, undefined, undefined, undefined]);
  });

  it('end at the edge of a page', () => {
    const { first, steps } = groupAt(() => tool, 5_050);
    assert.deepEqual([first, steps.length], [5_000, 100]);
  });
});
