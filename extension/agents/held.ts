import type { Server } from '../backends/backend';
import type { ModelOffer } from '../protocol/agent-settings';

/** The models that an ACP agent has named. */
export interface Offered {
  available_models?: { model_id: string; name?: string | null }[];
}

/** The parts of a conversation that say which models and credentials it holds. */
export interface Held extends Offered {
  id: string;
  agent: { kind: string; llm?: { usage_id?: string } };
  secret_registry?: { secret_sources?: Record<string, unknown> };
}

export const heldBy = ({ client }: Server, id: string) => client.get<Held>(`/api/conversations/${id}`);

export const isAcp = ({ agent }: Held) => agent.kind === 'ACPAgent';

export function offersOf({ available_models: models = [] }: Offered): ModelOffer[] {
  return models.map(({ model_id: id, name }) => ({ id, label: name ?? id }));
}
