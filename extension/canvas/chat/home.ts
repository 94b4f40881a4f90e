import type { Home } from '../../protocol/chat';
import { isActive } from '../../protocol/stages';
import type { Services } from '../services';

const RECENT = 5;

export type Preferences = Pick<Home, 'folders' | 'where' | 'approvals'>;

export async function homeOf({ agents, backends, conversations }: Services, preferences: Preferences): Promise<Home> {
  const [listed] = await Promise.all([agents.list(), backends.loaded, conversations.loaded]);
  const summaries = conversations.summaries();
  const others = backends.all().filter((backend) => backend !== backends.managed && !backend.conversations);
  return {
    ...preferences,
    agents: listed,
    backends: [backends.managed, ...others].map(({ id, name }) => ({ id, name })),
    busy: summaries
      .filter(({ place, status }) => place === 'folder' && isActive(status))
      .map(({ backend, folder, title }) => ({ backend, folder, title })),
    recent: summaries
      .filter(({ archived }) => !archived)
      .sort((a, b) => b.updatedAt - a.updatedAt)
      .slice(0, RECENT),
  };
}
