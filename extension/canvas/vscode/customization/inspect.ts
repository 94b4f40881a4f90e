import * as l10n from '@vscode/l10n';
import type { Server } from '../../../backends/backend';
import type { Customization } from '../../../customization/customization';
import { readLoaded } from '../../../customization/loaded';
import type { Summary } from '../../../protocol/conversation';

const firstLine = (text: string) => text.trim().split('\n')[0] ?? '';
const item = (name: string, ...notes: string[]) => `- ${[name, ...notes.filter(Boolean)].join(' · ')}`;
const section = (title: string, lines: string[]) => `## ${title}\n\n${lines.join('\n') || l10n.t('None.')}`;

/** What a conversation loaded, as Markdown. */
export async function inspect(customization: Customization, server: Server, summary: Summary): Promise<string> {
  const [loaded, plugins] = await Promise.all([
    readLoaded(server, summary.id),
    customization.pluginsOf(server, summary),
  ]);
  const unknown =
    summary.agentKind === 'acp'
      ? l10n.t('{0} keeps its own, and does not report them.', summary.agent)
      : l10n.t('Not loaded yet.');
  return [
    `# ${summary.title}`,
    [summary.agent, summary.model, summary.directory].filter(Boolean).join(' · '),
    section(
      l10n.t('Tools'),
      loaded.systemPrompt ? loaded.tools.map(({ name, description }) => item(name, firstLine(description))) : [unknown],
    ),
    section(
      l10n.t('MCP servers'),
      loaded.mcp.map(({ name, started }) => item(name, started === false ? l10n.t('gave no tools') : '')),
    ),
    section(
      l10n.t('Skills'),
      loaded.skills.map(({ name, source }) => item(name, source)),
    ),
    section(
      l10n.t('Hooks'),
      loaded.hooks.map(({ event, matcher, action }) => item(event, matcher, action)),
    ),
    section(l10n.t('Plugins'), [
      ...plugins.attached.map((source) => item(source, l10n.t('attached'))),
      ...plugins.found.map(({ name, path }) => item(name, path)),
      ...plugins.withheld.map((name) => item(name, l10n.t('not loaded, since it was not allowed'))),
    ]),
    section(l10n.t('System prompt'), [loaded.systemPrompt ?? unknown]),
  ].join('\n\n');
}
