import { isDeepStrictEqual } from 'node:util';
import type { MCPServer, MCPServerPatch, RemoteMCPServer } from '@openhands/typescript-client/clients';
import * as l10n from '@vscode/l10n';
import type { Server } from '../../backends/backend';
import { CanvasError } from '../../common/errors';
import { sha256 } from '../../common/keys';
import { hideSecret } from '../../common/mask';
import type { McpDraft, McpEntry, McpHealth } from '../../protocol/mcp';
import type { Loaded } from '../loaded';
import { changeProfiles, storedSettings, storeMisc } from '../stored-settings';
import { conceal, SECRET_NAME } from './conceal';
import { authOf, checkedName, fromDraft, oauthOf, toDraft, valuesOf, wordsOf } from './draft';
import { signIn, type Browser } from './oauth';

/** The first start of an `npx` or `uvx` server downloads it. */
const TEST_SECONDS = 90;

const latestHealth = new WeakMap<Server, Map<string, McpHealth>>();

/** The MCP servers of one backend. Credentials go in, and never come out. */
export class McpServers {
  private readonly health: Map<string, McpHealth>;

  constructor(private readonly server: Server) {
    this.health = latestHealth.get(server) ?? new Map<string, McpHealth>();
    latestHealth.set(server, this.health);
  }

  async list(): Promise<McpEntry[]> {
    const { mcp, hiddenWords } = await storedSettings(this.server);
    return [...mcp].map(([name, stored]) => ({
      draft: toDraft(name, stored, hiddenWords),
      enabled: stored.enabled ?? true,
      needsSignIn: needsSignIn(stored),
      health: this.health.get(name),
    }));
  }

  /** `secrets` are values that the draft's arguments or address may hold, so that those stay hidden. */
  async save(draft: McpDraft, isNew: boolean, secrets: string[] = []): Promise<string> {
    const name = isNew ? checkedName(draft.name) : draft.name;
    const { mcp, hiddenWords } = await storedSettings(this.server, true);
    const stored = mcp.get(name);
    if (isNew && stored) throw new CanvasError('bad-server', l10n.t('There is a server named {0} already.', name));
    const next = fromDraft(draft, stored, hiddenWords);
    hideCredentials(next);
    // A word that was hidden for the flag before it stays hidden when that flag goes.
    const known = [...secrets, ...(stored ? concealedWords(stored, hiddenWords) : [])];
    const hashes = wordsOf(next)
      .filter((word) => known.some((secret) => word.includes(secret)))
      .map(sha256);
    if (hashes.length) {
      await storeMisc(this.server, {
        agent_canvas_vscode: { hidden_mcp_words: [...new Set([...hiddenWords, ...hashes])] },
      });
    }
    await (stored ? this.replace(name, stored, next) : this.server.client.settings.createMcpServer(name, next));
    this.health.delete(name);
    return name;
  }

  async setEnabled(name: string, enabled: boolean): Promise<void> {
    await this.server.client.settings.patchMcpServer(name, { enabled });
  }

  async remove(name: string): Promise<void> {
    // A profile that names a missing server cannot start.
    await changeProfiles(this.server, ({ mcp_server_refs: names }) =>
      names?.includes(name) ? { mcp_server_refs: names.filter((other) => other !== name) } : undefined,
    );
    await this.server.client.settings.deleteMcpServer(name);
    this.health.delete(name);
  }

  /** Starts or dials the server, and lists its tools. */
  async test(name: string): Promise<McpHealth> {
    const { stored, censor } = await this.open(name);
    // Testing would make the backend open a browser on its own machine.
    if (needsSignIn(stored)) return { error: l10n.t('Sign in to use it.') };
    const result = await this.server.client.mcp.testServer({ name, server: stored, timeout: TEST_SECONDS } as never);
    const { tools = [], oauth_state: state } = result.ok ? result : {};
    // The test may have spent the refresh token.
    if (state) await this.server.client.settings.patchMcpServer(name, { auth: withTokens(stored, state).auth });
    const health = result.ok ? { tools } : { error: explain(censor(result.error), result.error_kind, stored) };
    this.health.set(name, health);
    return health;
  }

  /** Why the saved servers that gave a conversation no tools did not. A server that has no tools is no failure. */
  async diagnose({ mcp }: Loaded): Promise<{ name: string; error: string }[]> {
    const saved = (await storedSettings(this.server)).mcp;
    const silent = mcp.filter(({ name, started }) => started === false && saved.has(name));
    const failures = silent.map(async ({ name }) => {
      const health = await this.test(name);
      if ('error' in health) return [{ name, ...health }];
      return health.tools.length
        ? [{ name, error: l10n.t('It answers now, so a new conversation should have its tools.') }]
        : [];
    });
    return (await Promise.all(failures)).flat();
  }

  async signIn(name: string, browser: Browser, signal?: AbortSignal): Promise<void> {
    const { stored, censor } = await this.open(name);
    const result = await signIn(this.server, name, withTokens(stored, undefined), browser, signal);
    if ('error' in result)
      throw new CanvasError('sign-in-failed', l10n.t('Could not sign in to {0}: {1}', name, censor(result.error)));
    if (result.state) await this.replace(name, stored, withTokens(stored, result.state));
    this.health.set(name, { tools: result.tools });
  }

  private async open(name: string) {
    const { mcp, hiddenWords } = await storedSettings(this.server, true);
    const stored = mcp.get(name);
    if (!stored) throw new CanvasError('not-found', l10n.t('There is no MCP server named {0}.', name));
    const secrets = [...hideCredentials(stored), ...concealedWords(stored, hiddenWords)];
    const censor = (text: string) => secrets.reduce((rest, secret) => rest.replaceAll(secret, '<secret-hidden>'), text);
    return { stored, censor };
  }

  /** A patch is merged into what is stored, so all that should go is named. */
  private async replace(name: string, stored: MCPServer, next: MCPServer): Promise<void> {
    const { settings } = this.server.client;
    const fields = JSON.parse(JSON.stringify(next)) as MCPServerPatch;
    const map = next.command ? 'env' : 'headers';
    const dropped = Object.fromEntries(Object.keys((stored as MCPServerPatch)[map] ?? {}).map((key) => [key, null]));
    const cleared = { command: null, args: null, cwd: null, url: null, env: null, headers: null, auth: null };
    // No patch can remove one field of the credentials.
    if (oauthOf(stored) && oauthOf(next) && !isDeepStrictEqual(fields.auth, authOf(stored))) {
      await settings.patchMcpServer(name, { auth: null });
    }
    await settings.patchMcpServer(name, { ...cleared, ...fields, [map]: { ...dropped, ...fields[map] } });
  }
}

const withTokens = (server: MCPServer, state: unknown) =>
  ({ ...server, auth: { ...oauthOf(server), state } }) as RemoteMCPServer;

function needsSignIn(server: MCPServer): boolean {
  const oauth = oauthOf(server);
  return Boolean(oauth && !oauth.state?.tokens);
}

function concealedWords(server: MCPServer, hidden: string[]): string[] {
  const shown = conceal(wordsOf(server), hidden);
  return wordsOf(server).filter((word, index) => word !== shown[index]);
}

/** Only what is named like a credential: hiding a variable such as a path would blank it out of every log. */
function hideCredentials(server: MCPServer): string[] {
  const auth = authOf(server);
  const named = Object.entries(valuesOf(server)).filter(([name]) => SECRET_NAME.test(name));
  const token = auth && 'value' in auth ? auth.value : oauthOf(server)?.authentication?.client_secret;
  const secrets = [...named.map(([, value]) => value), token ?? ''].filter((value) => value.length > 3);
  secrets.forEach(hideSecret);
  return secrets;
}

function explain(error: string, kind: string, { command }: MCPServer): string {
  if (kind === 'timeout') return l10n.t('It did not answer within {0} seconds.', TEST_SECONDS);
  if (command && /No such file|WinError 2\b/.test(error)) {
    return l10n.t('The backend has no program "{0}", or no such working folder.', command);
  }
  if (command && /Connection closed/.test(error)) {
    return l10n.t(
      '"{0}" ended before it answered. Check its arguments and variables, or run it in a terminal to see why.',
      command,
    );
  }
  return error;
}
