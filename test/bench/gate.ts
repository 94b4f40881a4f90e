import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { Peer } from '../../extension/companion/gate/rpc';
import { Store } from '../../extension/companion/gate/store';
import { acpDriver } from '../../extension/conversations/acp/driver';
import { gateFiles } from '../../extension/protocol/gate';
import { begin, requestOf } from '../server/gate/talk';
import { AcpAgent } from '../support/acp-agent';
import { runPath, scratchFolder } from '../support/scratch';
import { sharedServer } from '../support/server';

const ROUNDS = 40;

async function report(name: string, sample: () => Promise<number>): Promise<void> {
  const samples: number[] = [];
  for (let round = 0; round < ROUNDS; round++) samples.push(await sample());
  samples.sort((a, b) => a - b);
  const at = (share: number) => samples[Math.floor(ROUNDS * share)]!.toFixed(1);
  console.log(`${name}: median ${at(0.5)} ms, 90th percentile ${at(0.9)} ms`);
}

async function time(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

describe('the gate', () => {
  for (const gated of [false, true]) {
    it(`takes a turn ${gated ? 'through' : 'without'} the gate`, async () => {
      const agent = new AcpAgent();
      const store = new Store(scratchFolder());
      const cwd = scratchFolder();
      store.write(gateFiles.launch, { root: cwd, env: {}, withheld: [] });
      const gate = ['node', join(runPath('ROOT'), 'dist', 'companion', 'gate.js'), store.folder];
      const [program, ...args] = [...(gated ? gate : []), ...agent.command];
      const child = spawn(program!, args);
      const ignore = () => {};
      const handlers = { request: async () => ({}), notification: ignore, noise: ignore, overflow: ignore };
      const peer = new Peer(child.stdout, child.stdin, handlers, Infinity);
      console.log(`Start: ${(await time(() => peer.request('initialize', {}))).toFixed(0)} ms`);
      const { sessionId } = await peer.request('session/new', { cwd });
      const text = agent.prompt('Work', { say: Array(100).fill('word ') }, { write: 'a', text: 'a', ask: false });
      await report('A turn of 100 chunks and an edit', () => {
        store.write(gateFiles.run, { message: crypto.randomUUID(), replays: [] });
        return time(() => peer.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] }));
      });
      child.stdin.end();
    });
  }

  it('is told of a run and of answers by a window', async () => {
    const { agent, conversation } = await begin(Array(ROUNDS).fill({ permit: { title: 'Act' } }));
    await report('From an answer to the agent reading it', async () => {
      const { id } = await requestOf(conversation);
      const began = Date.now();
      await conversation.answer(id, { allow: true });
      await conversation.settled();
      return agent.received.at(-1)!.at - began;
    });
    const driver = acpDriver({ server: await sharedServer(), id: conversation.id });
    await report("The window's work before a run", () =>
      time(() => driver.setApprovals('risky').then(() => driver.prepareRun!())),
    );
  });
});
