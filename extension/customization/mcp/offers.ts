import type { IntegrationCatalogEntry, IntegrationConnectionOption } from '@openhands/extensions/integrations';
import * as l10n from '@vscode/l10n';
import { emptyMcpDraft, type McpOffer } from '../../protocol/mcp';

const withoutLinks = (text = '') => text.replaceAll(/\[([^\]]*)\]\(([^)]*)\)/g, '$1 ($2)');

/** The catalogue's integrations that speak MCP, the most used first. */
export function mcpOffers(integrations: IntegrationCatalogEntry[]): McpOffer[] {
  return integrations
    .toSorted((a, b) => (b.popularityRank ?? 0) - (a.popularityRank ?? 0))
    .map(({ id, name, description, docsUrl, connectionOptions }) => ({
      name,
      description,
      docs: docsUrl,
      ways: connectionOptions.flatMap((option) => wayToConnect(id, option)),
    }))
    .filter(({ ways }) => ways.length);
}

function wayToConnect(name: string, { provider, transport, auth }: IntegrationConnectionOption): McpOffer['ways'] {
  if (provider !== 'mcp' || !transport) return [];
  const values = ((transport.kind === 'stdio' ? transport.envFields : transport.headerFields) ?? []).map((field) => ({
    name: field.key,
    required: field.required,
    hint: withoutLinks(field.helperText) || field.label,
  }));
  if (transport.kind === 'stdio') {
    const { command, args, argFields = [] } = transport;
    const hints = argFields.map(({ label, placeholder = '' }) =>
      l10n.t('Add to the end of the command: {0}, such as {1}', label, placeholder),
    );
    return [{ hints, draft: { ...emptyMcpDraft, name, values, command, args } }];
  }
  const kind = auth.strategy === 'oauth2' ? 'oauth' : auth.strategy === 'none' ? 'none' : 'bearer';
  const draft = {
    ...emptyMcpDraft,
    name,
    values,
    transport: transport.kind === 'sse' ? 'sse' : 'http',
    url: transport.url,
    auth: kind,
    scopes: auth.oauth?.scopes?.join(' ') ?? '',
  } as const;
  return [{ draft, hints: kind === 'bearer' && auth.credentialHelp ? [withoutLinks(auth.credentialHelp)] : [] }];
}
