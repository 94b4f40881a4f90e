import type { Choices, Home } from '../../../extension/protocol/chat';
import { folded } from '../../../extension/protocol/text';

export type Settled = Choices & Required<Pick<Choices, 'where' | 'approvals'>>;

/** What the chips show and the task gets: each choice that still exists, or else its default. */
export function settle(choices: Choices, home: Home): Settled {
  const here = home.backends[0]?.id;
  const chosen = home.backends.find(({ id, name }) => choices.backend === id || choices.backend === name);
  const backend = chosen?.id ?? here;
  const agents = home.agents.filter((agent) => (agent.backend ?? backend) === backend);
  // A link may spell the name in another case.
  const named =
    agents.find(({ name }) => name === choices.agent) ??
    agents.find(({ name }) => folded(name) === folded(choices.agent ?? ''));
  const agent = named ?? agents[0];
  const where = choices.where ?? home.where;
  return {
    ...choices,
    backend,
    agent: agent?.name,
    model: choices.agent && !named ? undefined : choices.model,
    // A folder that was chosen on a backend since removed means nothing on this machine.
    folder:
      (choices.backend && !chosen ? undefined : choices.folder) ?? (backend === here ? home.folders[0] : undefined),
    where,
    base: where === 'folder' ? undefined : choices.base,
    approvals: choices.approvals ?? (where === 'container' ? 'never' : home.approvals),
  };
}
