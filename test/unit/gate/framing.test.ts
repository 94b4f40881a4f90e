import assert from 'node:assert/strict';
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import * as fc from 'fast-check';
import { Reporter } from '../../../extension/companion/gate/reporter';
import { Peer } from '../../../extension/companion/gate/rpc';

const seeded = { seed: 20270101, numRuns: 300 };

function listen(limit = 1_000_000) {
  const input = new PassThrough();
  const output = new PassThrough();
  const heard = { messages: [], overflows: 0 };
  const handlers = {
    request: async () => ({}),
    notification: (method, params) => method === 'note' && heard.messages.push(params.text),
    noise: () => {},
    overflow: () => heard.overflows++,
  };
  const peer = new Peer(input, output, handlers, limit);
  async function feed(bytes, sizes = [Infinity]) {
    for (let at = 0, piece = 0; at < bytes.length; piece++) {
      input.write(bytes.subarray(at, (at += sizes[piece % sizes.length])));
    }
    await once(input.end(), 'end');
    return heard;
  }
  return { peer, output, feed };
}

const note = (text) => JSON.stringify({ jsonrpc: '2.0', method: 'note', params: { text } });
const text = fc.string({ unit: 'binary' });
const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });
const noise = fc.oneof(
  fc.uint8Array().map((bytes) => Buffer.from(bytes)),
  fc.json().map((json) => Buffer.from(json)),
  fc.tuple(text, fc.integer({ min: 1, max: 20 })).map(([said, cut]) => Buffer.from(note(said).slice(0, -cut))),
  fc
    .record(
      { id: fc.jsonValue(), method: fc.jsonValue(), params: fc.jsonValue(), error: fc.jsonValue() },
      { requiredKeys: [] },
    )
    .map((message) => Buffer.from(JSON.stringify(message))),
);

describe("the gate's framing", () => {
  it('reads every message once and in order, however it is split and whatever lies between', () =>
    fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(noise, text, fc.constantFrom('\n', '\r\n'))), sizes, async (lines, pieces) => {
        const bytes = Buffer.concat(lines.flatMap(([junk, said, end]) => [junk, Buffer.from(end + note(said) + end)]));
        const { messages } = await listen().feed(bytes, pieces);
        assert.deepEqual(
          messages,
          lines.map(([, said]) => said),
        );
      }),
      seeded,
    ));

  it('drops exactly the lines that pass the limit', () =>
    fc.assert(
      fc.asyncProperty(fc.array(fc.nat(150)), sizes, async (lengths, pieces) => {
        const texts = lengths.map((length) => 'x'.repeat(length));
        const fitting = texts.filter((said) => note(said).length <= 120);
        const heard = await listen(120).feed(Buffer.from(texts.map((said) => `${note(said)}\n`).join('')), pieces);
        assert.deepEqual(heard, { messages: fitting, overflows: texts.length - fitting.length });
      }),
      seeded,
    ));

  it('reads a 20 MB message that comes in small pieces', async () => {
    const huge = 'é'.repeat(10_000_000);
    const { messages } = await listen(2 ** 26).feed(Buffer.from(`${note(huge)}\n`), [4095]);
    assert.ok(messages.length === 1 && messages[0] === huge);
  });

  it('takes a byte order mark, and a last line with no end', async () => {
    assert.deepEqual((await listen().feed(Buffer.from(`\uFEFF${note('a')}\n${note('b')}`))).messages, ['a', 'b']);
  });

  it('matches replies to requests whatever their order, and fails the rest when it closes', async () => {
    const { peer, feed } = listen();
    const replies = Promise.allSettled(['a', 'b', 'c'].map((method) => peer.request(method, {})));
    await feed(
      Buffer.from('{"id":2,"error":{"code":-32000,"message":"No"}}\n{"id":9,"result":{}}\n{"id":1,"result":null}\n'),
    );
    peer.close(new Error('Gone'));
    assert.deepEqual(
      (await replies).map(({ value, reason }) => value ?? reason.message),
      [{}, 'No', 'Gone'],
    );
  });

  it('closes every call that it opens, and says nothing twice, whatever shape the updates have', () => {
    const any = (...likely) => fc.oneof(fc.constantFrom(...likely), fc.jsonValue({ maxDepth: 2 }));
    const update = fc.record(
      {
        sessionUpdate: any('tool_call', 'tool_call_update', 'agent_message_chunk', 'agent_thought_chunk', 'plan'),
        toolCallId: any('a', 'b'),
        status: any('pending', 'completed', 'failed'),
        kind: any('edit', 'execute'),
        title: any('Title'),
        content: any({ type: 'text', text: 'word' }, [{ type: 'diff', path: 'a' }, null]),
        rawInput: any({ command: ['ls', 1] }),
        rawOutput: any('out'),
        locations: any([{ path: 'a' }]),
        entries: any([{}]),
      },
      { requiredKeys: ['sessionUpdate'] },
    );
    return fc.assert(
      fc.property(fc.array(update, { maxLength: 30, size: 'max' }), (updates) => {
        const sent = [];
        const reporter = new Reporter((message) => sent.push(message));
        for (const each of updates) reporter.update(each);
        reporter.end(false);
        const ids = (wanted) =>
          sent
            .filter(wanted)
            .map(({ toolCallId }) => toolCallId)
            .toSorted((a, b) => a.localeCompare(b));
        assert.deepEqual(
          ids(({ sessionUpdate }) => sessionUpdate === 'tool_call_update'),
          ids(({ status }) => status === 'in_progress'),
        );
        const notes = sent.map(({ rawInput }) => rawInput?.agentCanvas).filter((each) => each?.type === 'text');
        assert.equal(
          notes
            .map((each) => each.text)
            .join('')
            .replaceAll(/\s/g, ''),
          reporter.reply.replaceAll(/\s/g, ''),
        );
      }),
      seeded,
    );
  });
});
