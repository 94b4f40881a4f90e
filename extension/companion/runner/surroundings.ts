import { Agents } from '../../agents/agents';
import { createBackends } from '../../backends/create';
import type { Address } from '../../backends/server/address';
import { Checkouts } from '../../checkouts/checkouts';
import { LocalShell } from '../../common/local-shell';
import type { Surroundings } from '../../conversations/session';
import { Customization } from '../../customization/customization';

/** What conversations need on a server of this machine, with no editor, vault or library. */
export function surroundingsBeside(server: Address): Surroundings {
  const shell = new LocalShell();
  const backends = createBackends({ shell, beside: server });
  const agents = new Agents({ shell, backends });
  return { shell, backends, agents, checkouts: new Checkouts(), customization: new Customization(shell) };
}
