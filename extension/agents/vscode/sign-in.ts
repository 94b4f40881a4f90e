import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import which from 'which';
import type { Backends } from '../../backends/backends';
import { userEnvironment } from '../../backends/managed/environment';
import { withProgress } from '../../common/vscode/commands';
import type { Profile } from '../../protocol/agents';
import { installPreset } from '../acp/install';
import { findPreset } from '../acp/presets';
import type { Agents } from '../agents';
import { signInCommand } from '../credentials/sign-in';

/** Runs the agent's own sign-in in a terminal. What it stores stays in the agent's own files. */
export async function signIn(agents: Agents, backends: Backends, profile: Profile): Promise<void> {
  const preset = findPreset(profile.preset)!;
  const shell = await backends.managed.shell();
  const title = l10n.t('Sign in to {0}', preset.name);
  await withProgress(title, (work) => installPreset(preset, shell, work));

  const { command, env } = signInCommand(preset, shell, Boolean(vscode.env.remoteName));
  const [program = '', ...shellArgs] = command;
  // The agent's own environment, so that the sign-in lands where the agent looks for it.
  const inherited = await userEnvironment();
  const terminal = vscode.window.createTerminal({
    name: title,
    shellPath: await which(program, { path: inherited.PATH }),
    shellArgs,
    env: { ...inherited, ...env },
    cwd: shell.home,
    isTransient: true,
  });
  terminal.show();
  const closing = vscode.window.onDidCloseTerminal((closed) => {
    if (closed !== terminal) return;
    closing.dispose();
    agents.registry.announce();
  });
}
