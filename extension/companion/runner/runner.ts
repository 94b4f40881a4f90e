import { readFile } from 'node:fs/promises';
import { Agents } from '../../agents/agents';
import { readDefinition, type Definition } from '../../automations/definition';
import { closeOrphan, hasLostRunner } from '../../automations/runs/orphans';
import { Phase } from '../../automations/runs/phases';
import { supervise, type Ending } from '../../automations/runs/supervise';
import { ServiceApi } from '../../automations/service/api';
import type { RunRecord } from '../../automations/service/records';
import { isSchedule } from '../../automations/trigger';
import { automationServiceAt } from '../../backends/server/automation-service';
import { hasCode, messageOf } from '../../common/errors';
import { log } from '../../common/log';
import { Conversation } from '../../conversations/conversation';
import { toListing } from '../../conversations/listing';
import { ownContainer, vacate, vouched } from '../../conversations/sandbox';
import type { Surroundings } from '../../conversations/session';
import { create } from '../../conversations/start';
import type { Assignment } from './assignment';
import { surroundingsBeside } from './surroundings';
import { awaitTurn, isDue } from './turn';

/** Kept from the runner's lifetime, to stop the agent and report. */
const WINDING_UP_MS = 30_000;

/** Carries out one run, as an ordinary conversation that has the run's id. */
export class Runner {
  private readonly api: ServiceApi;
  private around: Surroundings;
  private conversation?: Conversation;

  constructor(private readonly assignment: Assignment) {
    this.api = new ServiceApi(automationServiceAt(assignment.service, 'The automation service'));
    this.around = surroundingsBeside(assignment.server);
  }

  async run(): Promise<void> {
    try {
      const definition = await readDefinition((name) => readFile(name));
      const deadline = performance.timeOrigin + definition.lifetime * 1000 - WINDING_UP_MS;
      if (await this.admit(definition, deadline)) await this.work(definition, deadline);
    } catch (error) {
      if (this.conversation && hasCode(error, 'deleted')) return this.cancel(Phase.stopped);
      await this.conversation?.stop().catch((cause: unknown) => log.warn('Could not stop the agent', cause));
      await this.complete(messageOf(error));
    }
  }

  closeAfterCrash(): Promise<void> {
    return closeOrphan(this.api, this.assignment.run, (id) => this.open(id));
  }

  private async admit({ since }: Definition, deadline: number): Promise<boolean> {
    const { run, automation, trigger } = this.assignment;
    const [server, running] = await Promise.all([this.around.backends.managed.connect(), this.api.running(automation)]);
    const own = running.find(({ id }) => id === run);
    if (own && !isDue(trigger, own, since)) return this.cancel(Phase.notDue).then(() => false);

    let known: RunRecord[] | undefined = running;
    const ahead = async (): Promise<RunRecord[] | undefined> => {
      const runs = known ?? (await this.api.running(automation));
      known = undefined;
      const place = runs.findIndex(({ id }) => id === run);
      if (place <= 0 || !(await hasLostRunner(server, runs[0]!))) return place < 0 ? undefined : runs.slice(0, place);
      await closeOrphan(this.api, runs[0]!.id, (id) => this.open(id));
      return ahead();
    };
    const turn = await awaitTurn(!isSchedule(trigger), { ahead, deadline, report: (phase) => this.report(phase) });
    if (turn === 'overlapped') await this.cancel(Phase.overlapped);
    return turn === 'go';
  }

  private async work({ task, agent, timeLimit }: Definition, deadline: number): Promise<void> {
    const { run, automation, name, attachments } = this.assignment;
    const around = (this.around = { ...this.around, agents: new Agents({ ...this.around, prepared: agent }) });
    const options = { id: run, title: name, marks: { automation } };
    const [listing] = await Promise.all([
      create(around, { ...task, agent: agent.choice }, options, { report: log.info }),
      this.report(Phase.starting),
    ]);
    const conversation = (this.conversation = new Conversation(listing, around));
    conversation.follow();
    log.info(`${agent.name} works in ${conversation.summary.directory}`);

    // A cancel may have come while the checkout was made, when there was no agent to stop.
    let ending: Ending = 'cancelled';
    if (await this.report(Phase.working)) {
      await conversation.send({ text: task.prompt, attachments });
      ending = await supervise(conversation, {
        workMs: timeLimit * 60_000,
        deadline,
        report: (phase) => this.report(phase),
      });
    }
    if (ending === 'left-waiting') return this.cancel(Phase.leftWaiting);
    if (ending === 'cancelled' || ending === 'over-time') await conversation.stop();

    const { cost = 0, spendingCap = Infinity } = conversation.summary;
    const failure = ending === 'failed' ? await failureOf(conversation) : undefined;
    const checkout = (await conversation.checkout())!;
    const { files } = await checkout.pending();
    if (files === 0) {
      await vacate(ownContainer(conversation.backend), checkout);
      await checkout.archive();
    }
    if (ending === 'over-time') return this.complete(`The agent was stopped at the time limit of ${timeLimit} min.`);
    if (failure) return this.complete(failure);
    if (ending === 'stopped' && cost >= spendingCap)
      return this.complete(`The agent was stopped at the spending cap of $${spendingCap}.`);
    if (ending !== 'finished') return this.cancel(Phase.stopped);
    await this.report(files > 0 ? Phase.changed : Phase.unchanged);
    await this.complete();
  }

  /** A service that is restarting is no reason to stop an agent. */
  private report(phase: Phase): Promise<boolean> {
    return this.api.setPhase(this.assignment.run, phase).catch((error: unknown) => {
      if (hasCode(error, 'http-404')) return false;
      log.debug('Could not report the phase', error);
      return true;
    });
  }

  private async cancel(phase: Phase): Promise<void> {
    log.info(phase);
    await this.api.cancel(this.assignment.run, phase);
  }

  private async complete(error?: string): Promise<void> {
    if (!error) log.info('Finished');
    const { id: conversation_id, cost } = this.conversation?.summary ?? {};
    await this.api.complete(this.assignment.run, {
      status: error ? 'FAILED' : 'COMPLETED',
      error,
      conversation_id,
      cost,
    });
  }

  private async open(id: string): Promise<Conversation> {
    const { backends } = this.around;
    await backends.loaded;
    const backend =
      backends.all().find(({ conversations }) => conversations?.some((info) => info.id === id)) ?? backends.managed;
    const info = await (await backend.connect()).client.conversations.getConversation(id);
    return new Conversation(toListing(vouched(backend, info), backend.id), this.around);
  }
}

/** The first error names the cause, and those after it are its echoes. */
async function failureOf(conversation: Conversation): Promise<string> {
  const { rows } = await conversation.rows();
  const turn = rows.slice(rows.findLastIndex(({ kind }) => kind !== 'notice' && kind !== 'turnEnd') + 1);
  const error = turn.filter((row) => row.kind === 'notice').find(({ level }) => level === 'error');
  return error?.text ?? conversation.summary.activity ?? 'The agent failed.';
}
