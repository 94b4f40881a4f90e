import * as vscode from 'vscode';
import type { Shell } from '../../common/shell';
import type { Backends } from '../backends';
import { createBackends } from '../create';

export function activateBackends(context: vscode.ExtensionContext, { shell }: { shell: Shell }): Backends {
  const backends = createBackends({
    shell,
    root: context.extensionPath,
    vault: vscode.env.remoteName ? undefined : context.secrets,
  });
  context.subscriptions.push(backends);
  return backends;
}
