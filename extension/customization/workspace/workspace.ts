import * as l10n from '@vscode/l10n';
import * as v from 'valibot';
import type { Server } from '../../backends/backend';
import { CanvasError } from '../../common/errors';
import { sha256 } from '../../common/keys';
import type { Shell } from '../../common/shell';
import { StoredFile } from '../../common/stored';
import type { WorkPlace, WorkspaceCode } from '../../protocol/workspace-code';
import type { HookConfig } from './hooks';
import { scan } from './scan';

/** The digests that the user allowed, by folder. */
const CONSENT = { version: 1, schema: v.record(v.string(), v.array(v.string())) };

/** Decides which of a repository's hooks and plugins run. */
export class Workspace {
  private readonly consent;

  constructor(private readonly shell: Shell) {
    this.consent = new StoredFile(shell, shell.path.join(shell.home, 'customization', 'consent.json'), CONSENT);
  }

  async find(server: Server, { directory, folder }: WorkPlace): Promise<(WorkspaceCode & { config?: HookConfig })[]> {
    const found = await scan(server, directory);
    const allowed = (found.length && (await this.consent.read())?.[this.key(folder)]) || [];
    return found.map((code) => ({ ...code, allowed: !code.problem && allowed.includes(code.digest) }));
  }

  /** Takes the digest that the user was shown, so that a change made meanwhile is not allowed with it. */
  async setAllowed(folder: string, digest: string, allowed: boolean): Promise<void> {
    const key = this.key(folder);
    await this.consent.update((all = {}) => {
      const others = (all[key] ?? []).filter((other) => other !== digest);
      return { ...all, [key]: allowed ? [...others, digest] : others };
    });
  }

  /** Throws if a conversation would now run something that is not allowed. `keptOut` tells what it was started without. */
  async refuseChanges(server: Server, place: WorkPlace & { id: string }, keptOut: (code: WorkspaceCode) => boolean) {
    const code = (await this.find(server, place)).find((found) => !found.allowed && !keptOut(found));
    if (!code) return;
    const message =
      code.kind === 'hooks'
        ? l10n.t(
            "This conversation runs the repository's hooks, which have changed or were turned off. Allow them and send again, or start a new conversation.",
          )
        : l10n.t(
            'The plugin {0} is new, has changed or was turned off, and it could run commands without asking. Allow it or remove {1}, then send again.',
            code.name,
            code.path,
          );
    const fix = { label: l10n.t('Review'), command: 'agentCanvas.openSettings', args: ['hooks', place.id] };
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
