import type { Agents } from '../agents/agents';
import type { Automations } from '../automations/automations';
import type { Backends } from '../backends/backends';
import type { Checkouts } from '../checkouts/checkouts';
import type { Conversations } from '../conversations/conversations';
import type { Customization } from '../customization/customization';

/** The features that pages present. */
export interface Services {
  backends: Backends;
  customization: Customization;
  agents: Agents;
  checkouts: Checkouts;
  conversations: Conversations;
  automations: Automations;
}
