import * as l10n from '@vscode/l10n';
import defaults from '../../../config/defaults.json';
import { CanvasError } from '../../common/errors';
import { inBackground } from '../../common/log';
import { startChild } from '../../conversations/hand-off';
import { inherited } from '../../conversations/summary';
import type { ComposerHost, ConversationHost } from '../../protocol/chat';
import { isActive } from '../../protocol/stages';
import type { Services } from '../services';
import type { PathFinder } from './paths';
import { backendOf, readGit, siteOf } from './scope';
import type { UnsentFiles } from './unsent';

/** The host's side of calls that a page awaits. */
export type Answering<Calls> = {
  [Name in keyof Calls]: Calls[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Result | Promise<Result>
    : never;
};

export function conversationCalls({ conversations }: Services): Answering<ConversationHost> {
  const of = (id: string) => conversations.get(id);
  return {
    send: (id, message) => of(id).send(message),
    editQueued: (id, message, text) => of(id).editQueued(message, text),
    stop: (id) => of(id).stop(),
    resume: (id) => of(id).resume(),
    answer: (id, request, answer) => of(id).answer(request, answer),
    rewind: (id, turn) => of(id).rewind(turn),
    setApprovals: (id, approvals) => of(id).mark({ approvals }),
    setMode: (id, mode) => of(id).setMode(mode),
    switchModel: (id, model) => of(id).switchModel(model),
    ask: (id, question) => of(id).ask(question),
    compact: (id) => of(id).compact(),
    pursueGoal: (id, objective) => of(id).pursueGoal(objective),
    find: (id, text) => of(id).find(text),
    turnStat: (id, turn) => of(id).turnStat(turn),
    build: async (id) => (await conversations.build(of(id))).id,
    startChild: async (id, prompt) => (await startChild(conversations, of(id), prompt)).id,
    // An agent's tools are fixed when it starts, so the planner is another conversation, which is told of this one.
    plan: async (id, prompt) => {
      const conversation = of(id);
      const { status } = conversation.summary;
      if (isActive(status)) throw new CanvasError('busy', l10n.t('Wait for this turn to end, or stop it.'));
      const text = (await conversation.markdown({ details: false })).slice(-defaults.limits.contextCharacters);
      const attachments = [{ name: l10n.t('The conversation so far'), text: text.toWellFormed() }];
      const task = { ...inherited(conversation.summary), prompt, attachments, plan: true };
      return (await conversations.start(task, { from: { conversation } })).id;
    },
  };
}

export function composerCalls(services: Services, unsent: UnsentFiles, finder: PathFinder): Answering<ComposerHost> {
  const { agents, checkouts, conversations, customization } = services;
  return {
    loadUnsent: (id) => unsent.read(id),
    saveUnsent: (id, changed) => inBackground('Saving the draft', unsent.save(id, changed)),
    warm: (scope) => {
      if (typeof scope === 'string' || !scope.folder) return;
      const warming = siteOf(services, scope).then(({ shell, folder }) => checkouts.warm(shell, folder));
      inBackground('Preparing the first checkpoint', warming);
    },
    models: async (scope) => {
      const server = await backendOf(services, scope).connect();
      return typeof scope === 'string'
        ? agents.modelsOf(conversations.get(scope).summary, server)
        : agents.models(scope.agent!, server);
    },
    branches: async (scope) => {
      const options = ['--sort=-committerdate', '--format=%(if)%(symref)%(then)%(else)%(refname:short)%(end)'];
      const refs = await readGit(
        await siteOf(services, scope),
        'for-each-ref',
        ...options,
        'refs/heads',
        'refs/remotes',
        'refs/tags',
      );
      return refs?.split('\n').filter(Boolean) ?? [];
    },
    // Typing a slash is no reason to start a server.
    skills: async (scope) => {
      const { server } = backendOf(services, scope);
      return server ? customization.skills(server, (await siteOf(services, scope)).directory) : [];
    },
    paths: async (scope, query) => finder.find(await siteOf(services, scope), query),
  };
}
