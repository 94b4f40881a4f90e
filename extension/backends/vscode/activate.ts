import * as vscode from 'vscode';
import { hasCode } from '../../common/errors';
import type { Disposable } from '../../common/lifetime';
import type { Shell } from '../../common/shell';
import { showError } from '../../common/vscode/commands';
import { setting } from '../../common/vscode/settings';
import type { Backend } from '../backend';
import type { Backends } from '../backends';
import { createBackends } from '../create';
import type { ServerSource } from '../managed/install';
import type { ManagedBackend } from '../managed/managed';
import { BackendCommands } from './backend-commands';
import { registerCloudAccount } from './cloud';
import { registerContainerCommands } from './container-commands';
import { registerFileSystem } from './files';
import { registerServerCommands } from './server-commands';
import { registerTree } from './tree';

export function activateBackends(
  context: vscode.ExtensionContext,
  { shell }: { shell: Shell },
): Backends<ManagedBackend> {
  const root = context.extensionPath;
  const backends = createBackends({
    shell,
    root,
    vault: context.secrets,
    isRemoteHost: vscode.env.remoteName !== undefined,
    settings: () => ({
      source: setting<ServerSource>('server'),
      proxy: vscode.workspace.getConfiguration('http').get<string>('proxy'),
    }),
    // The editor gives a proxy, which does not compare as the plain object would.
    containerSettings: () => JSON.parse(JSON.stringify(setting('container'))),
  });
  context.subscriptions.push(
    backends,
    registerTree(backends),
    registerFileSystem(backends),
    registerServerCommands(backends.managed, shell),
    registerContainerCommands(backends),
    registerCloudAccount(backends.cloud!),
    reportLosses(backends),
  );
  if (backends.saved) {
    const commands = new BackendCommands(backends, backends.saved, root);
    context.subscriptions.push(commands.register(), backends.saved.onUnreadable(showError));
  }
  return backends;
}

/** A backend that worked and now needs the user is reported once. Other failures pass by themselves, and show in the tree. */
function reportLosses(backends: Backends): Disposable {
  const working = new WeakSet<Backend>();
  return backends.onDidChange((backend) => {
    const { state } = backend;
    if (state.name === 'ready') working.add(backend);
    if (state.name === 'stopped') working.delete(backend);
    const needsUser = state.name === 'failed' && hasCode(state.error, 'key-refused', 'ssh-refused', 'server-failed');
    if (needsUser && working.delete(backend)) void showError(state.error);
  });
}
