import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { limits } from '../../../config/defaults.json';
import { GateFolder } from '../../../extension/agents/acp/gate-folder';
import { LocalShell } from '../../../extension/common/local-shell';
import { Peer } from '../../../extension/companion/gate/rpc';
import { gateFiles } from '../../../extension/protocol/gate';
import { AcpAgent } from '../../support/acp-agent';
import { createRepository } from '../../support/repository';
import { runPath } from '../../support/scratch';
import { inOurs } from '../sides/ours';
import { calm, median, record, timed, typical } from '../support/figures';
import { expect, watchResponse } from '../support/screen';
import { chunked, replies } from '../support/texts';

const TURNS = 21;
const TINY_CALLS = 2000;

/** A turn of 100 chunks, with the bench in the server's place at the other end of the pipes. */
async function turnMs(agent: AcpAgent, cwd: string, wrapper: string[]): Promise<number> {
  const [program, ...args] = [...wrapper, ...agent.command];
  const child = execa(program, args, { buffer: false, reject: false });
  const ignore = () => undefined;
  const handlers = { request: async () => ({}), notification: ignore, noise: ignore, overflow: ignore };
  const peer = new Peer(child.stdout, child.stdin, handlers, limits.acpLineBytes);
  await peer.request('initialize', { protocolVersion: 1, clientCapabilities: {} });
  const { sessionId } = await peer.request('session/new', { cwd, mcpServers: [] });
  await calm();
  const turns: number[] = [];
  while (turns.length < TURNS) {
    const prompt = [{ type: 'text', text: agent.prompt('Explain', { say: chunked(replies.short, 100) }) }];
    turns.push(await timed(() => peer.request('session/prompt', { sessionId, prompt })));
  }
  child.kill();
  return median(turns);
}

describe('gate', () => {
  it('times a turn with and without the gate', async () => {
    const [agent, { root }] = [new AcpAgent(), createRepository()];
    const folder = new GateFolder(new LocalShell(), randomUUID());
    await folder.file(gateFiles.launch).write({ root, env: {}, withheld: [] });
    const gate = ['node', join(runPath('ROOT'), 'dist/companion/gate.js'), folder.path];
    const added = (await turnMs(agent, root, gate)) - (await turnMs(agent, root, []));
    record({ path: 'What the gate adds to a turn', ours: added, limit: 20 });
  });

  it('times an approval, and a turn of tiny tool calls', async () => {
    const [agent, repository] = [new AcpAgent(), createRepository()];
    await inOurs(
      async (ours) => {
        const task = { prompt: 'Hello', agent: { command: agent.command }, approvals: 'always' as const };
        await ours.window.evaluate(async ({ api }, given) => {
          globalThis.timed = await api.start(given);
          await globalThis.timed.show();
          await globalThis.timed.settled();
        }, task);
        const send = (text: string) =>
          ours.window.evaluate(
            async (_, given) => globalThis.timed.send(given).then(() => globalThis.timed.settled()),
            text,
          );

        const answer = await typical(async (round) => {
          await send(agent.prompt('Write', { write: `${round}.txt`, text: 'Allowed' }));
          await calm();
          const answered = await ours.window.evaluate(async () => {
            const began = Date.now();
            await globalThis.timed.answer(globalThis.timed.request.id, true);
            await globalThis.timed.settled();
            return began;
          });
          return statSync(repository.path(`${round}.txt`)).mtimeMs - answered;
        });
        record({ path: 'An approval reaches the agent', ours: answer, limit: 200 });

        const calls = Array.from({ length: TINY_CALLS }, (_, index) => ({
          update: {
            sessionUpdate: 'tool_call',
            toolCallId: `call${index}`,
            title: `Read ${index}.ts`,
            kind: 'read',
            status: 'completed',
          },
        }));
        await calm();
        const [painted, response] = [await expect(ours.chat, ours.said('Allread')), await watchResponse(ours.chat)];
        const began = Date.now();
        await send(agent.prompt('Read', ...calls, { say: 'Allread' }));
        record({ path: 'A turn of 2,000 tiny tool calls, to the screen', ours: (await painted()) - began });
        record({ path: 'Longest task during it', ours: Math.max(0, ...(await response()).longTasks), limit: 50 });
      },
      { folder: repository.root },
    );
  }).timeout(900_000);
});
