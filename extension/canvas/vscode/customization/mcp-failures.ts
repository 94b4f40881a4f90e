import * as l10n from '@vscode/l10n';
import type { Server } from '../../../backends/backend';
import { CanvasError } from '../../../common/errors';
import { Lifetime, type Disposable } from '../../../common/lifetime';
import { inBackground } from '../../../common/log';
import { showError } from '../../../common/vscode/commands';
import { readLoaded } from '../../../customization/loaded';
import { McpServers } from '../../../customization/mcp/servers';
import type { Services } from '../../services';

/** The server skips a broken MCP server without a word. This looks at what each new conversation got, and says so. */
export function reportMcpFailures({ customization, conversations }: Services): Disposable {
  const starting = new Map<string, Server>();
  const following = new Set<Disposable>();

  function watch(server: Server, id: string): void {
    const stream = server.follow(id, -1, (frame) => {
      const isLoaded = frame.type === 'durable' && ['SystemPromptEvent', 'MessageEvent'].includes(frame.event.kind);
      if (!(isLoaded || frame.type === 'gone') || !following.delete(stream)) return;
      stream.dispose();
      if (isLoaded) inBackground('Checking MCP servers', report(server, id));
    });
    following.add(stream);
  }

  return new Lifetime(
    { dispose: () => following.forEach((stream) => stream.dispose()) },
    customization.onWillLaunch(({ id, server, usesMcp }) => id && usesMcp && starting.set(id, server)),
    conversations.onDidChange(({ id }) => {
      const server = starting.get(id);
      if (server && starting.delete(id)) watch(server, id);
    }),
  );
}

async function report(server: Server, id: string): Promise<void> {
  const servers = new McpServers(server);
  for (const { name, error } of await servers.diagnose(await readLoaded(server, id))) {
    const fix = { label: l10n.t('Open MCP servers'), command: 'agentCanvas.openSettings', args: ['mcp'] };
    const message = l10n.t('The MCP server {0} did not start, so the agent works without its tools. {1}', name, error);
    void showError(new CanvasError('mcp-failed', message, { fix }));
  }
}
