import type { MCPAuthCredential, MCPServer } from '@openhands/typescript-client/clients';
import * as l10n from '@vscode/l10n';
import { CanvasError } from '../../common/errors';
import { emptyMcpDraft, type McpDraft } from '../../protocol/mcp';
import { conceal, reveal } from './conceal';

const refuse = (message: string) => new CanvasError('bad-server', message);

export const authOf = (server?: MCPServer) => (server && 'auth' in server && server.auth) || undefined;

export function oauthOf(server?: MCPServer) {
  const auth = authOf(server);
  return auth?.strategy === 'oauth2' ? auth : undefined;
}

export function valuesOf(server?: MCPServer): Record<string, string> {
  const { env, headers } = { env: undefined, headers: undefined, ...server };
  return (server?.command ? env : headers) ?? {};
}

export function wordsOf(server?: MCPServer): string[] {
  return server?.url ? [server.url] : (server && 'args' in server && server.args) || [];
}

const AUTH_KINDS: Record<string, McpDraft['auth']> = { none: 'none', bearer: 'bearer', oauth2: 'oauth' };

/** What a page may know of a stored server. */
export function toDraft(name: string, server: MCPServer, hidden: string[]): McpDraft {
  const words = conceal(wordsOf(server), hidden);
  const values = Object.keys(valuesOf(server)).map((key) => ({ name: key, stored: key }));
  if (server.command) {
    return { ...emptyMcpDraft, name, values, command: server.command, args: words, cwd: server.cwd ?? '' };
  }
  const client = oauthOf(server)?.authentication;
  return {
    ...emptyMcpDraft,
    name,
    values,
    transport: server.transport === 'sse' ? 'sse' : 'http',
    url: words[0] ?? '',
    auth: AUTH_KINDS[authOf(server)?.strategy ?? 'none'] ?? 'other',
    clientId: client?.client_id ?? '',
    scopes: [client?.scopes ?? []].flat().join(' '),
  };
}

/** The name becomes part of each tool's name, where model providers allow only these characters. */
export function checkedName(typed: string): string {
  const name = typed.trim().replaceAll(/\s+/g, '-');
  if (/^[\w-]{1,40}$/.test(name)) return name;
  throw refuse(l10n.t('Give the server a name of up to 40 letters without accents, digits, hyphens or underscores.'));
}

/** The server that a draft describes. What the draft leaves hidden or empty comes from the stored one. */
export function fromDraft(draft: McpDraft, stored: MCPServer | undefined, hidden: string[]): MCPServer {
  // A command's variables must not be sent to an address as headers.
  const isSameType = Boolean(stored?.command) === (draft.transport === 'stdio');
  const values = filledValues(draft, isSameType ? valuesOf(stored) : {});
  const typed = draft.transport === 'stdio' ? draft.args : [draft.url.trim()];
  const words = reveal(typed, wordsOf(stored), hidden);
  if (draft.transport === 'stdio') {
    const command = draft.command.trim();
    if (!command) throw refuse(l10n.t('Enter the command that starts the server.'));
    return { transport: 'stdio', command, args: words, env: values, cwd: draft.cwd.trim() || undefined };
  }
  const [url = ''] = words;
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw refuse(l10n.t('The address must start with http:// or https://.'));
  const auth = credentials(draft, stored, url);
  if (auth && Object.keys(values).some((name) => name.toLowerCase() === 'authorization')) {
    throw refuse(l10n.t('Remove the Authorization header, or set Authentication to None.'));
  }
  return { transport: draft.transport, url, headers: values, auth };
}

function filledValues({ values, transport }: McpDraft, stored: Record<string, string>): Record<string, string> {
  const filled = new Map<string, string>();
  for (const entry of values) {
    const name = entry.name.trim();
    const value = entry.value?.trim() || (entry.stored && stored[entry.stored]);
    if (!value && entry.required) throw refuse(l10n.t('{0} needs a value.', name));
    if (!value) continue;
    if (!(transport === 'stdio' ? /^[^=\s]+$/ : /^[\w!#$%&'*+.^`|~-]+$/).test(name)) {
      throw refuse(l10n.t('"{0}" cannot be the name of a variable or a header.', name));
    }
    if (transport !== 'stdio' && /[\r\n]/.test(value)) throw refuse(l10n.t('The header {0} has a line break.', name));
    if (filled.has(name)) throw refuse(l10n.t('{0} is listed twice.', name));
    filled.set(name, value);
  }
  return Object.fromEntries(filled);
}

function credentials(draft: McpDraft, stored: MCPServer | undefined, url: string): MCPAuthCredential | undefined {
  const before = authOf(stored);
  const secret = draft.secret.trim();
  switch (draft.auth) {
    case 'none':
      return undefined;
    case 'other':
      return before;
    case 'bearer': {
      const value = secret.replace(/^bearer\s+/i, '') || (before?.strategy === 'bearer' && before.value);
      if (!value) throw refuse(l10n.t('Enter the token.'));
      return { strategy: 'bearer', value };
    }
    case 'oauth': {
      const { authentication: client, state } = oauthOf(stored) ?? {};
      const id = draft.clientId.trim() || undefined;
      const sameClient = id === (client?.client_id ?? undefined);
      const authentication = {
        ...(sameClient && client),
        type: 'oauth' as const,
        client_name: client?.client_name ?? 'Agent Canvas',
        client_id: id,
        scopes: draft.scopes.trim() || undefined,
        ...(secret && { client_secret: secret }),
      };
      // Tokens are for one address and one client.
      return { strategy: 'oauth2', authentication, state: sameClient && url === stored?.url ? state : undefined };
    }
  }
}
