import pLimit from 'p-limit';
import type { Backend, Server } from '../backends/backend';
import type { Backends } from '../backends/backends';
import { Lifetime, type Disposable } from '../common/lifetime';
import { inBackground } from '../common/log';
import type { Agents } from './agents';
import { slotsOf } from './store/definitions';
import { removeDeletedProfiles } from './store/server-profiles';

/**
 * Follows the servers that are connected: learns their own agents, and takes out of their stores what the user has
 * deleted. Only the managed one is given every key, for the user's other browsers.
 */
export function keepServersInStep(agents: Agents, backends: Backends): Disposable {
  const seen = new WeakMap<Server, string>();
  const oneAtATime = new Map<string, ReturnType<typeof pLimit>>();

  async function step({ kind, server }: Backend): Promise<void> {
    const { revision } = await agents.registry.read();
    if (!server || seen.get(server) === revision) return;
    const isNew = !seen.has(server);
    seen.set(server, revision);
    if (isNew && (await agents.roster.backendProfiles.load(server)).length) agents.registry.announce();
    if (!revision) return;
    await agents.registry.hideKeys();
    await removeDeletedProfiles(server, agents.registry);
    await agents.keys.copyTo(server, kind === 'managed' ? slotsOf : () => []);
  }

  function follow(backend: Backend): void {
    if (!backend.server || backend.kind === 'container' || backend.kind === 'cloud') return;
    const queue = oneAtATime.get(backend.id) ?? pLimit(1);
    oneAtATime.set(backend.id, queue);
    inBackground(`Updating the store of ${backend.name}`, queue(step, backend));
  }

  const followAll = () => backends.all().forEach(follow);
  followAll();
  return new Lifetime(backends.onDidChange(follow), agents.onDidChange(followAll));
}
