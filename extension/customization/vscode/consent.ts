import { basename } from 'node:path';
import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Disposable } from '../../common/lifetime';
import { withoutLinks } from '../../common/vscode/commands';
import type { Customization } from '../customization';

/** Says, once for each content, that a conversation goes without the repository's hooks or plugins. */
export function offerConsent(customization: Customization): Disposable {
  const told = new Set<string>();
  return customization.onWillLaunch(async ({ id, folder, withheld }) => {
    const key = JSON.stringify([folder, withheld.map(({ digest, problem }) => problem ?? digest)]);
    if (!withheld.length || told.has(key)) return;
    told.add(key);
    const message =
      withheld.find(({ problem }) => problem)?.problem ??
      l10n.t(
        '{0} has hooks or plugins that run commands by themselves. They stay off until you allow them.',
        basename(folder),
      );
    if (await vscode.window.showWarningMessage(withoutLinks(message), l10n.t('Review'))) {
      await vscode.commands.executeCommand('agentCanvas.openSettings', 'hooks', id);
    }
  });
}
