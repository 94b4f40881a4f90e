import { randomUUID } from 'node:crypto';
import { Agents } from '../../../extension/agents/agents';
import { LocalShell } from '../../../extension/common/local-shell';
import { scriptedModel } from '../../support/model';
import { scratchFolder, scratchHome } from '../../support/scratch';
import { sharedBackends, sharedServer } from '../../support/server';
import { until } from '../../support/until';
import { MemoryVault } from '../../support/vault';

/** A user who has set nothing up, beside the shared server. */
export async function newUser() {
  const uses = { shell: new LocalShell(scratchHome()), backends: await sharedBackends(), vault: new MemoryVault() };
  return { ...uses, agents: new Agents(uses), server: await sharedServer() };
}

export async function modelDraft(name: string, key: string) {
  const { llm } = await scriptedModel();
  return { name, model: `openai/${name}`, baseUrl: llm.base_url, keys: { api_key: key }, options: { num_retries: 0 } };
}

/** Creates an OpenHands conversation from a launch, with nothing else of the product around it. */
export async function converse(agents: Agents, choice?, { server, ...options } = {}) {
  server ??= await sharedServer();
  const { conversations } = server.client;
  const id = randomUUID();
  const { request } = await agents.launch(choice, server, { ...options, conversation: id });

  const workspace = { kind: 'LocalWorkspace', working_dir: scratchFolder() };
  await conversations.createConversation({ ...request, conversation_id: id, workspace, autotitle: false });
  return {
    id,
    checkout: id,
    /** Runs one turn, and gives the requests that the model got and the status at the end. */
    async say(...steps) {
      const script = (await scriptedModel()).script(...steps);
      await conversations.sendEvent(
        id,
        { role: 'user', content: [{ type: 'text', text: script.prompt() }] },
        { run: true },
      );
      await until(() => script.requests.length >= steps.length, 'the model to be asked');
      const status = await until(async () => {
        const { execution_status: now } = await conversations.getConversation(id);
        return ['finished', 'error'].includes(now) && now;
      }, 'the turn to end');
      return { status, requests: script.requests, last: script.requests.at(-1) };
    },
  };
}

/** The same server, counting the calls that are made on it. */
export function counting(server) {
  const calls = [];
  const watch = (target) =>
    new Proxy(target, {
      get(_, name) {
        const member = target[name];
        if (typeof member !== 'function') return typeof member === 'object' ? watch(member) : member;
        return (...args) => (calls.push(name), member(...args));
      },
    });
  return { calls, server: { ...server, shell: server.shell, client: watch(server.client) } };
}

/** Leaves the shared server's store, which holds at most 50 profiles, without this user's. */
export async function removeProfilesOf(agents: Agents) {
  const { client } = await sharedServer();
  const isTheirs = ({ name }) => name.includes(`.${installation}.`);
  const { installation } = await agents.registry.read();
  for (const { name } of (await client.agentProfiles.listAgentProfiles()).profiles.filter(isTheirs)) {
    await client.agentProfiles.deleteAgentProfile(name);
  }
  for (const { name } of (await client.profiles.listProfiles()).profiles.filter(isTheirs)) {
    await client.profiles.deleteProfile(name);
  }
}

/** While `action` runs, a request outside any script gets a 401 that repeats its key, unless it has this one. */
export async function refusingAllBut(key: string, action: () => Promise<unknown>) {
  const { unmarked } = await scriptedModel();
  const usual = unmarked.aside;
  unmarked.aside = ({ headers, url }) => {
    const sent = String(headers.authorization ?? headers['x-api-key'] ?? headers['x-goog-api-key'] ?? url);
    return sent.endsWith(key) ? { text: 'Yes.' } : { error: { status: 401, message: `Incorrect API key: ${sent}` } };
  };
  await action().finally(() => (unmarked.aside = usual));
}
