import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { AcpAgent } from '../acp-agent';
import { scriptedModelValues } from '../agents';
import { scriptedModel } from '../model';
import { runCommand } from '../openhands-tools';
import { createRepository } from '../repository';
import { scratchFolder } from '../scratch';
import { until } from '../until';
import type { Machine } from './machine';

type Fault = keyof Machine['faults'];

const JOB = /job-\d+/g;
const count = (items: string[], item: string) => items.filter((other) => other === item).length;

/**
 * Conversations of both kinds take turns, answers, rejects, rewinds and landings, while each fault strikes in the
 * middle of one. Every job is a command that needs approval and signs a ledger, which lies outside all checkouts.
 */
export async function soak(machine: Machine, faults: Fault[], seed: number, say = (_line: string) => {}) {
  const dice = await fc.sample(fc.noBias(fc.nat(999)), { seed, numRuns: faults.length * 20 });
  const roll = (sides: number) => dice.pop()! % sides;
  const ledger = join(scratchFolder(), 'ledger');
  writeFileSync(ledger, '');
  const folder = createRepository({ 'mine.txt': '' });
  let mine = '';
  const [allowed, tried, accepted] = [[], [], []] as string[][];

  const commandOf = (job) => `echo ${job} >> '${ledger}'; echo ${job} > ${job}.txt`;
  const program = new AcpAgent();
  const script = (await scriptedModel()).script();
  script.otherwise = ({ messages }) => {
    const job = messages.at(-1).role === 'user' && messages.at(-1).text.match(/Do (job-\d+)/)?.[1];
    return job ? runCommand(commandOf(job)) : { text: ['Do', 'ne.'], paceMs: 20 };
  };
  const kinds = [
    { agent: undefined, prompt: (job) => script.prompt(`Do ${job}`) },
    {
      agent: { command: program.command },
      prompt: (job) => program.prompt(`Do ${job}`, { run: commandOf(job) }, { say: ['Do', 'ne.'], paceMs: 20 }),
    },
  ];

  await machine.window.addModel(await scriptedModelValues());
  const conversations = [];
  for (const [index, kind] of [...kinds, ...kinds].entries()) {
    const where = index < kinds.length ? 'worktree' : 'folder';
    const task = { prompt: script.prompt('Hello'), agent: kind.agent, folder: folder.root, where, approvals: 'always' };
    conversations.push({ ...kind, id: await machine.window.start(task) });
  }

  /** A fault may still be showing, but every conversation has to come to rest. */
  const settled = ({ id }) =>
    until(
      () => machine.window.settled(id).catch((error) => say(`  not yet: ${error}`)),
      `${id} to settle`,
      120_000,
    ).catch(async (error) => assert.fail(`${error.message} ${await machine.window.describe(id)}`));

  function next({ id, prompt }, { request, queue, turn, canUndoRewind }): [string, () => Promise<unknown>] {
    const { window } = machine;
    const choice = roll(10);
    if (request && choice < 8) {
      if (choice < 6) allowed.push(request.actions[0].detail.match(JOB)[0]);
      return [choice < 6 ? 'allow' : 'deny', () => window.answer(id, request.id, choice < 6)];
    }
    if (request && choice === 8) return ['stop', () => window.stop(id)];
    if (!request && queue.length > 0) return ['retry', () => window.retry(id, queue[0])];
    if (!request && choice === 0) return ['land', () => window.land(id)];
    if (!request && choice === 1) return ['reject', () => window.reject(id)];
    if (!request && choice === 2 && turn > 1) return ['rewind', () => window.rewind(id, turn)];
    if (!request && choice < 6 && canUndoRewind) return ['undo', () => window.undoRewind(id)];
    const job = `job-${tried.length}`;
    tried.push(job);
    return ['send', () => window.send(id, prompt(job)).then(() => accepted.push(job))];
  }

  for (const [number, fault] of faults.entries()) {
    const conversation = conversations[roll(conversations.length)];
    const [name, act] = next(conversation, await settled(conversation));
    const acting = act().then(() => 'done', String);
    await sleep(roll(400));
    await machine.faults[fault]();
    const outcome = await acting;
    say(`${number + 1}. ${fault} during ${name} of ${conversation.agent ? 'ACP' : 'OpenHands'}: ${outcome}`);
    assert.doesNotMatch(outcome, /timeout on calling/);

    assert.equal(folder.read('mine.txt'), mine, "the user's own file is intact");
    const ran = readFileSync(ledger, 'utf8').match(JOB) ?? [];
    for (const job of ran)
      assert.ok(count(ran, job) <= count(allowed, job), `${job} ran no more often than it was allowed`);
    // An edit made while an agent's turn is open in the same folder, outside the editor, counts as the agent's.
    const details = [];
    for (const one of conversations) details.push(await settled(one));
    if (details.slice(kinds.length).every(({ summary }) => summary.status !== 'waiting'))
      folder.write({ 'mine.txt': (mine += `${number}\n`) });
  }

  const kept = [];
  for (const conversation of conversations) {
    const { queue } = await settled(conversation);
    const texts = [...(await machine.window.messages(conversation.id)), ...queue.map(({ text }) => text)];
    kept.push(...(texts.join().match(JOB) ?? []));
  }
  for (const job of tried) {
    assert.ok(count(kept, job) <= 1, `${job} was not doubled`);
    assert.ok(count(kept, job) === 1 || !accepted.includes(job), `${job} was not lost`);
  }
  assert.ok(accepted.length > 0, 'some work was done');

  await machine.window.shutDown();
  await machine.closeWindow();
  await until(() => machine.processes().length === 0, 'every process to end');
}
