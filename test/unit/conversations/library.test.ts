import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { Database } from '../../../extension/conversations/library/database';
import { Store } from '../../../extension/conversations/library/store';
import { fold } from '../../../extension/conversations/rows/fold';
import { Transcript } from '../../../extension/conversations/rows/transcript';
import { command, event, message, stats, status, turn } from '../../support/events';

function emptyStore(...ids) {
  const store = new Store(new Database(':memory:'));
  store.saveListings(ids.map((id) => ({ summary: { id }, dropped: [] })));
  return store;
}

/** Does what a window does: loads, folds the log on from there up to `end`, and gives what it would save. */
function follow(store, id, log, dropped = [], end = log.length) {
  const { state, first, rows } = store.load(id, dropped, 200);
  const transcript = new Transcript(state, first, rows);
  const since = state.seq;
  const changed = new Map();
  transcript.onDidChange((change) => change.kind === 'put' && changed.set(change.position, change.row));
  for (let seq = since + 1; seq < end; seq++) fold(transcript, seq, log[seq], { acp: false, dropped });
  return { dropped, since, state, rows: [...changed] };
}

const index = (store, id, ...rest) => store.save(id, follow(store, id, ...rest));

const steps = fc.constantFrom(
  () => command('ls', 'a'),
  () => [message('agent', 'Said')],
  () => [command('left open')[0]],
  () => [stats(1)],
  () => [status('error'), event('ConversationErrorEvent', { code: 'Failed', detail: 'Why' }), status('running')],
);
const turns = fc.array(fc.array(steps, { maxLength: 5 }), { minLength: 1, maxLength: 6 });

describe('The library', () => {
  it('holds the same rows wherever folding was resumed, and whatever was rewound on the way', () => {
    const visits = fc.array(fc.record({ end: fc.nat(), from: fc.option(fc.nat()), length: fc.nat(2) }), {
      maxLength: 6,
    });
    const property = fc.property(turns, visits, (shapes, history) => {
      const logs = shapes.map((shape) => turn('Go', ...shape.flatMap((step) => step())));
      const log = logs.flat();
      const startOf = (number) => logs.slice(0, number).flat().length;
      const [resumed, direct] = [emptyStore('c'), emptyStore('c')];
      let dropped = [];
      for (const { end, from, length } of history) {
        dropped = from === null ? [] : [[startOf(from % logs.length), startOf((from % logs.length) + length + 1) - 1]];
        assert.equal(index(resumed, 'c', log, dropped, end % log.length), true);
      }
      for (const store of [resumed, direct]) index(store, 'c', log, dropped);
      assert.deepEqual(resumed.rows('c', 0, 1000), direct.rows('c', 0, 1000));
      assert.deepEqual(resumed.search('said', 1), direct.search('said', 1));
      assert.equal(resumed.load('c', dropped, 1).state.messages, logs.length);
    });
    return fc.assert(property, { seed: 27, numRuns: 200 });
  });

  it('ignores a window that is behind, and sends back one whose rows would leave a gap', () => {
    const log = turn('Go', ...command('ls', 'listed'));
    const store = emptyStore('c');
    const behind = follow(store, 'c', log, [], 3);
    index(store, 'c', log);
    assert.equal(store.save('c', behind), true);
    assert.equal(store.rows('c', 1, 2)[0].output, 'listed');
    assert.equal(emptyStore('c').save('c', { ...behind, since: 1 }), false);
  });

  it('finds messages, commands and file names whatever their case, accents or script', () => {
    const store = emptyStore('first', 'second');
    index(
      store,
      'first',
      turn('Corrija a AÇÃO em 日本語のテスト', ...command('cat src/user_service.ts', 'only in output')),
    );
    index(store, 'second', turn('Unrelated', message('agent', 'Ação done')));
    const found = (query) =>
      store
        .search(query, 10)
        .map(({ conversation, position }) => `${conversation} ${position}`)
        .sort();
    for (const query of ['acao', 'Ação'.normalize('NFD'), ' AÇÃ\n'])
      assert.deepEqual(found(query), ['first 0', 'second 1']);
    for (const query of ['本語', 'テスト', 'acao corrija']) assert.deepEqual(found(query), ['first 0']);
    assert.deepEqual(found('user_service.ts'), ['first 1']);
    for (const query of ['"', 'acao OR x', 'NEAR(a b)', '*', 'text:acao', "'; DROP TABLE rows"])
      assert.deepEqual(found(query), []);
    assert.deepEqual(store.find('first', 'IN OUTP'), [1]);

    store.remove('first');
    assert.deepEqual(found('acao'), ['second 1']);
    assert.deepEqual(store.rows('first', 0, 10), []);
  });

  it('finds what was added to a conversation since the last query, and not what was rewound', () => {
    const store = emptyStore('one');
    const log = [message('user', 'Needle'), message('agent', 'Hay'), message('user', 'A needle again')];
    index(store, 'one', log, [], 2);
    assert.deepEqual(store.find('one', 'needle'), [0]);
    index(store, 'one', log);
    assert.equal(store.find('one', 'needle').length, 2);
    index(store, 'one', log, [[2, 2]]);
    assert.deepEqual(store.find('one', 'needle'), [0]);
  });
});
