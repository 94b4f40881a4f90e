import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { Lifetime, type Disposable } from '../../common/lifetime';
import { inBackground } from '../../common/log';
import type { Shell } from '../../common/shell';
import { command, withProgress } from '../../common/vscode/commands';
import { setEncryptionKeyAside } from '../managed/encryption-key';
import { layoutOf } from '../managed/layout';
import type { ManagedBackend } from '../managed/managed';
import { installUv } from '../managed/uv-download';
import { confirm } from './prompts';
import { ServerLog } from './server-log';

const COUNT_MS = 3000;

export function registerServerCommands(managed: ManagedBackend, shell: Shell): Disposable {
  const serverLog = new ServerLog(layoutOf(shell.home).log);
  const title = () => l10n.t('Agent Canvas');
  const start = async () => {
    await withProgress(title(), (work) => managed.connect(work));
  };

  return new Lifetime(
    serverLog,
    command('showServerLog', () => serverLog.show()),
    command('startServer', start),
    command('stopServer', async () => {
      await confirmInterruption(managed, l10n.t('Stop'));
      await managed.stop();
    }),
    command('restartServer', async () => {
      await confirmInterruption(managed, l10n.t('Restart'));
      await withProgress(title(), (work) => managed.restart(work));
    }),
    command('installUv', () =>
      withProgress(title(), async (work) => {
        await installUv(shell, work);
        await managed.connect(work);
      }),
    ),
    command('replaceEncryptionKey', async () => {
      await confirm(
        l10n.t('Go on with a new encryption key?'),
        l10n.t(
          'Existing conversations stay readable, but lose the model keys and secrets stored in them. The server’s settings are set aside in {0}, and nothing is deleted.',
          layoutOf(shell.home).server,
        ),
        l10n.t('Use a New Key'),
      );
      await managed.stop();
      await setEncryptionKeyAside(shell.home);
      await start();
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      const applies =
        change.affectsConfiguration('agentCanvas.server') && managed.server && vscode.window.state.focused;
      if (applies) inBackground('Offering a restart', offerRestart());
    }),
  );
}

async function confirmInterruption({ server }: ManagedBackend, action: string): Promise<void> {
  if (!server) return;
  const { countActive } = await import('../server/activity');
  // A server that has hung must still be stoppable.
  const active = await countActive(server.address, COUNT_MS).catch(() => 0);
  if (active === 0) return;
  const detail = l10n.t(
    'Conversations that are working or waiting for you: {0}. They will be interrupted in every window, and can be resumed.',
    active,
  );
  await confirm(l10n.t('The local server is in use.'), detail, action);
}

async function offerRestart(): Promise<void> {
  const message = l10n.t('The change applies when the local server next starts.');
  if (await vscode.window.showInformationMessage(message, l10n.t('Restart Now'))) {
    await vscode.commands.executeCommand('agentCanvas.restartServer');
  }
}
