import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { CanvasError, hasCode } from '../../common/errors';
import { Lifetime, type Disposable } from '../../common/lifetime';
import { command, showError, withoutLinks, withProgress } from '../../common/vscode/commands';
import type { Backend } from '../backend';
import type { Backends } from '../backends';
import type { ManagedBackend } from '../managed/managed';
import { cleanKey, cleanWord } from '../remote/input';
import { RemoteBackend } from '../remote/remote-backend';
import type { Route } from '../remote/routes';
import type { Draft, SavedBackends } from '../remote/saved';
import { uriOf } from './files';
import { firstFolder, pickFile } from './folder-picker';
import { askHost, forms, type Asking } from './forms';
import { ask, choose, confirm } from './prompts';
import { openTerminal } from './terminal';
import { describe, deservesRow } from './tree';

/** Adding, changing and using backends. Each command takes a backend's id, and asks when it has none. */
export class BackendCommands {
  constructor(
    private readonly backends: Backends<ManagedBackend>,
    private readonly saved: SavedBackends,
    private readonly root: string,
  ) {}

  register(): Disposable {
    const onSaved = (name: string, run: (backend: RemoteBackend) => unknown) =>
      command(name, async (id?: string) => run(await this.target(id, (backend) => backend instanceof RemoteBackend)));
    const onAny = (name: string, run: (backend: Backend) => unknown) =>
      command(name, async (id?: string) =>
        run(await this.target(id, (backend): backend is Backend => Boolean(backend))),
      );

    return new Lifetime(
      command('addBackend', () => this.add()),
      command('setUpHost', (id?: string) => this.setUpHost(id)),
      command('trySsh', (host: string) => {
        const terminal = vscode.window.createTerminal(`ssh ${host}`);
        terminal.show();
        terminal.sendText(`ssh ${cleanWord(host)}`);
      }),
      onSaved('editBackend', ({ record }) => this.fillIn(l10n.t('Edit {0}', record.name), record.route.kind, record)),
      onSaved('updateBackendKey', async ({ record }) =>
        this.save({ ...record, key: await askKey(l10n.t('Update the Key of {0}', record.name)) }),
      ),
      onSaved('reconnectBackend', (backend) =>
        withProgress(backend.name, (work) => backend.reconnect(undefined, work)),
      ),
      onSaved('removeBackend', async ({ id, name }) => {
        const detail = l10n.t('Its key is forgotten. The server goes on running, and keeps its conversations.');
        await confirm(l10n.t('Remove {0}?', name), detail, l10n.t('Remove'));
        await this.saved.remove(id);
      }),
      onAny('explainBackend', ({ state }) => state.name === 'failed' && void showError(state.error)),
      onAny('openBackendTerminal', async (backend) => openTerminal(backend, await firstFolder(backend), backend.name)),
      onSaved('openBackendFile', async (backend) => {
        const path = await pickFile(backend);
        if (path) await vscode.commands.executeCommand('vscode.open', uriOf(backend, path));
      }),
    );
  }

  private async target<T extends Backend>(
    id: string | undefined,
    fits: (backend: Backend) => backend is T,
  ): Promise<T> {
    await this.backends.loaded;
    const candidates = (id ? [this.backends.get(id)] : this.backends.all().filter(deservesRow)).filter(fits);
    const [first] = candidates;
    if (!first) {
      const fix = { label: l10n.t('Add Backend…'), command: 'agentCanvas.addBackend' };
      throw new CanvasError('no-backend', l10n.t('No backend has been added yet.'), { fix });
    }
    if (candidates.length === 1) return first;
    const items = candidates.map((backend) => ({ label: backend.name, description: describe(backend), backend }));
    return (await choose(l10n.t('Backends'), l10n.t('Which backend?'), items)).backend;
  }

  private async add(): Promise<void> {
    const title = l10n.t('Add a Backend');
    const items = [
      ...Object.entries(forms()).map(([kind, { label, detail }]) => ({
        label,
        detail,
        run: () => this.fillIn(title, kind as Route['kind']),
      })),
      {
        label: `$(cloud-upload) ${l10n.t('Set Up an SSH Host')}`,
        detail: l10n.t('Install the server on a Linux machine, where agents go on while this one is off'),
        run: () => this.setUpHost(),
      },
      {
        label: `$(package) ${l10n.t('A Container for a Projects Folder')}`,
        detail: l10n.t('Docker or Podman on this machine, where agents see that folder and nothing else'),
        run: () => vscode.commands.executeCommand('agentCanvas.addProjectsContainer'),
      },
      {
        label: '$(cloud) OpenHands Cloud',
        detail: l10n.t('Sign in, to start and follow conversations in its sandboxes'),
        run: () => vscode.commands.executeCommand('agentCanvas.signInToCloud'),
      },
    ];
    await (await choose(title, l10n.t('Where does it run?'), items)).run();
  }

  private async fillIn(title: string, kind: Route['kind'], current?: Omit<Draft, 'key'>): Promise<void> {
    const form = forms()[kind] as { ask(asking: Asking): Promise<{ route: Route; name: string }> };
    const { route, name: suggestion } = await form.ask({
      title,
      current: current?.route,
      env: await this.backends.managed.environment(),
    });
    const id = current?.id;
    const name = await ask({ title, prompt: l10n.t('A name for it.'), value: current?.name ?? suggestion }, (text) =>
      this.saved.cleanName(text, id),
    );
    const kept = id === undefined ? undefined : await this.saved.keyOf(id);
    const key = await askKey(title, kept === undefined ? undefined : l10n.t('Leave it empty to keep the current key.'));
    await this.save({ id, name, route, key: key || (kept ?? '') }, true);
  }

  /** After a failure, the answers can be corrected without being typed again. */
  private async save(draft: Draft, canEdit = false): Promise<void> {
    try {
      const backend = await withProgress(l10n.t('Agent Canvas'), (work) => this.saved.save(draft, work));
      void vscode.window.showInformationMessage(
        withoutLinks(l10n.t('Connected to {0}, Agent Server {1}.', backend.name, backend.server?.version ?? '')),
      );
    } catch (error) {
      if (!(error instanceof CanvasError) || error.fix) throw error;
      const retry = hasCode(error, 'key-refused')
        ? l10n.t('Enter the Key Again')
        : canEdit
          ? l10n.t('Edit')
          : undefined;
      if (!retry) throw error;
      if (!(await vscode.window.showErrorMessage(withoutLinks(error.message), retry))) return;
      if (hasCode(error, 'key-refused')) return this.save({ ...draft, key: await askKey(draft.name) }, canEdit);
      await this.fillIn(draft.name, draft.route.kind, draft);
    }
  }

  private async setUpHost(id?: string): Promise<void> {
    await this.backends.loaded;
    const records = this.backends.all().flatMap((backend) => (backend instanceof RemoteBackend ? backend.record : []));
    const given = records.find((record) => record.id === id)?.route;
    const host = given?.kind === 'ssh' ? given.host : await askHost(l10n.t('Set Up an SSH Host'));
    await confirm(
      l10n.t('Set up {0}?', host),
      l10n.t(
        'This installs the Agent Server and the automation service (about 700 MB) in ~/.agent-canvas there, as systemd services of your user that listen on loopback only. If they are already there, they are updated, which may interrupt their agents.',
      ),
      l10n.t('Set Up'),
    );
    const { HostSetup } = await import('../remote/host-setup');
    const options = { root: this.root, env: await this.backends.managed.environment() };
    const { route, key, lingers } = await withProgress(l10n.t('Setting up {0}', host), (work) =>
      new HostSetup(host, options, work).run(),
    );
    const known = records.find((record) => JSON.stringify(record.route) === JSON.stringify(route));
    const name =
      known?.name ??
      (await ask({ prompt: l10n.t('A name for it.'), value: host }, (text) => this.saved.cleanName(text)));
    await this.save({ id: known?.id, name, route, key });
    if (lingers) return;
    void vscode.window.showWarningMessage(
      l10n.t(
        'The services on {0} will stop when you log out. To keep them running, run this there: sudo loginctl enable-linger $USER',
        host,
      ),
    );
  }
}

function askKey(title: string, placeHolder?: string): Promise<string> {
  const prompt = l10n.t('The server’s session API key. It is kept in the editor’s secret storage.');
  return ask({ title, prompt, placeHolder, password: true }, cleanKey);
}
