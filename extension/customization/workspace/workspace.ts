import * as l10n from '@vscode/l10n';
import * as v from 'valibot';
import type { Server } from '../../backends/backend';
import { CanvasError } from '../../common/errors';
import { Emitter } from '../../common/events';
import type { Shell } from '../../common/shell';
import { StoredFile } from '../../common/stored';
import type { WorkPlace, WorkspaceCode } from '../../protocol/workspace-code';
import type { HookConfig } from './hooks';
import { scan, sha256 } from './scan';

/** The digests that the user allowed, by folder. */
const CONSENT = { version: 1, schema: v.record(v.string(), v.array(v.string())) };

export interface Withheld extends WorkPlace {
  server: Server;
  code: WorkspaceCode[];
}

/** Decides which of a repository's hooks and plugins run. */
export class Workspace {
  private readonly withholding = new Emitter<Withheld>();
  /** A conversation goes without something that the user has not allowed. */
  readonly onDidWithhold = this.withholding.event;
  private readonly changes = new Emitter();
  readonly onDidChangeConsent = this.changes.event;
  private readonly consent;

  constructor(private readonly shell: Shell) {
    this.consent = new StoredFile(shell, shell.path.join(shell.home, 'customization', 'consent.json'), CONSENT);
  }

  async find(server: Server, { directory, folder }: WorkPlace): Promise<(WorkspaceCode & { config?: HookConfig })[]> {
    const found = await scan(server, directory);
    const allowed = (found.length && (await this.consent.read())?.[this.key(folder)]) || [];
    return found.map((code) => ({ ...code, allowed: !code.problem && allowed.includes(code.digest) }));
  }

  /** Takes the digests that the user was shown, so that a change made meanwhile is not allowed with them. */
  async setAllowed(folder: string, digests: string[], allowed: boolean): Promise<void> {
    const key = this.key(folder);
    await this.consent.update((all = {}) => {
      const others = (all[key] ?? []).filter((digest) => !digests.includes(digest));
      return { ...all, [key]: allowed ? [...others, ...digests] : others };
    });
    this.changes.fire();
  }

  /** For a new conversation: the hooks to send, and the names of the plugins to keep out. */
  async admit(server: Server, place: WorkPlace): Promise<{ hooks?: HookConfig; withheld: string[] }> {
    const found = await this.find(server, place);
    const code = found.filter(({ allowed }) => !allowed);
    if (code.length) this.withholding.fire({ server, directory: place.directory, folder: place.folder, code });
    return {
      hooks: found.find(({ kind, allowed }) => kind === 'hooks' && allowed)?.config,
      withheld: code.filter(({ kind }) => kind === 'plugin').map(({ name }) => name),
    };
  }

  /** Throws if the directory has a plugin that is neither allowed nor among those `replaced` by an attached one. */
  async refuseNewPlugins(server: Server, place: WorkPlace, replaced: () => Promise<string[]>, conversation: string) {
    const unknown = (await this.find(server, place)).filter(({ kind, allowed }) => kind === 'plugin' && !allowed);
    if (!unknown.length) return;
    const harmless = await replaced();
    const plugin = unknown.find(({ name }) => !harmless.includes(name));
    if (!plugin) return;
    const message = l10n.t(
      'The plugin {0} is new or has changed, and it could run commands without asking. Allow it or remove {1}, then send again.',
      plugin.name,
      plugin.path,
    );
    const fix = { label: l10n.t('Review'), command: 'agentCanvas.reviewHooks', args: [conversation] };
    throw new CanvasError('needs-consent', message, { fix });
  }

  private key(folder: string): string {
    return this.shell.path.normalize(`${folder}/`).normalize('NFC');
  }
}

/**
 * The server loads every plugin of a workspace, with no way to say no, except one whose name an attached plugin has.
 * So an empty plugin of that name is attached. Gives its source.
 */
export async function emptyPlugin({ shell }: Server, name: string): Promise<string> {
  const folder = shell.path.join(shell.home, 'empty-plugins', sha256(name));
  await shell.writeFile(shell.path.join(folder, '.plugin', 'plugin.json'), JSON.stringify({ name }));
  return folder;
}
