import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { hasCode, messageOf } from '../../common/errors';
import { Lifetime, type Disposable } from '../../common/lifetime';
import type { Backend } from '../backend';
import type { Backends } from '../backends';
import { RemoteBackend } from '../remote/remote-backend';

const ICONS: Record<Backend['kind'], string> = {
  managed: 'vm',
  container: 'package',
  projects: 'package',
  attached: 'server',
  ssh: 'remote',
  kubernetes: 'layers',
  cloud: 'cloud',
};

/** A row's `contextValue` is such as `backend ssh ready saved`, and commands get the backend's id. */
export function registerTree(backends: Backends): Disposable {
  const changed = new vscode.EventEmitter<void>();
  return new Lifetime(
    changed,
    backends.onDidChange(() => changed.fire()),
    vscode.window.registerTreeDataProvider<string>('agentCanvas.backends', {
      onDidChangeTreeData: changed.event,
      getChildren: (parent) =>
        parent
          ? []
          : backends
              .all()
              .filter(deservesRow)
              .map(({ id }) => id),
      getTreeItem: (id) => rowOf(backends.get(id)),
    }),
  );
}

/** What belongs to one conversation is listed only while it uses this machine. */
export const deservesRow = ({ kind, state }: Backend) =>
  kind !== 'cloud' && (kind !== 'container' || state.name !== 'stopped');

export function describe({ state, server }: Backend): string {
  switch (state.name) {
    case 'stopped':
      return l10n.t('Stopped');
    case 'starting':
      return state.message;
    case 'ready':
      return l10n.t('Ready · {0}', server?.version ?? '');
    case 'failed':
      return messageOf(state.error);
  }
}

function rowOf(backend: Backend): vscode.TreeItem {
  const { id, name, kind, state } = backend;
  const place = backend instanceof RemoteBackend ? backend.place : undefined;
  const needsKey = state.name === 'failed' && hasCode(state.error, 'key-refused');
  const description = describe(backend);
  return {
    id,
    label: name,
    description,
    tooltip: [name, place, description].filter(Boolean).join('\n'),
    iconPath: iconOf(backend),
    contextValue: ['backend', kind, state.name, place && 'saved', needsKey && 'needsKey'].filter(Boolean).join(' '),
    accessibilityInformation: { label: `${name}, ${description}` },
    command:
      state.name === 'failed' ? { title: '', command: 'agentCanvas.explainBackend', arguments: [id] } : undefined,
  };
}

function iconOf({ kind, state }: Backend): vscode.ThemeIcon {
  if (state.name === 'starting') return new vscode.ThemeIcon('loading~spin');
  if (state.name === 'failed') return new vscode.ThemeIcon('error', new vscode.ThemeColor('list.errorForeground'));
  return new vscode.ThemeIcon(
    ICONS[kind],
    new vscode.ThemeColor(state.name === 'ready' ? 'testing.iconPassed' : 'disabledForeground'),
  );
}
