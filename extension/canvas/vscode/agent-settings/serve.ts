import { agentSettingsChannel } from '../../../protocol/agent-settings';
import type { Services } from '../../services';
import type { Page } from '../page';
import { agentsHost } from './agents';
import { connector, type Connect } from './connect';
import { modelsHost } from './models';
import { secretsHost } from './secrets';

export function serveAgentSettings(
  page: Page,
  services: Services,
  connect: Connect = connector(services.backends),
): void {
  page.serve(agentSettingsChannel, (view) => {
    page.add(services.agents.onDidChange(() => view.changed.asEvent()));
    return { ...modelsHost(services, connect), ...agentsHost(services, connect), ...secretsHost(services, connect) };
  });
}
