import * as vscode from 'vscode';
import type { Backends } from '../../backends/backends';
import type { Shell } from '../../common/shell';
import { Agents } from '../agents';
import { keepServersInStep } from '../keep-in-step';
import { agentCommands } from './commands';
import { EditorBridge } from './editor-models';

export function activateAgents(context: vscode.ExtensionContext, uses: { shell: Shell; backends: Backends }): Agents {
  const editorModels = new EditorBridge();
  const agents = new Agents({ ...uses, vault: context.secrets, editorModels });
  const { home, path } = uses.shell;
  const file = new vscode.RelativePattern(vscode.Uri.file(home), path.basename(agents.registry.path));
  const watcher = vscode.workspace.createFileSystemWatcher(file);
  context.subscriptions.push(
    editorModels,
    watcher,
    watcher.onDidCreate(() => agents.registry.announce()),
    watcher.onDidChange(() => agents.registry.announce()),
    keepServersInStep(agents, uses.backends),
    agentCommands(agents, uses.backends),
  );
  return agents;
}
