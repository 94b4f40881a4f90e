import * as vscode from 'vscode';
import { Lifetime, type Disposable } from '../../common/lifetime';
import { command } from '../../common/vscode/commands';
import { attention } from '../../conversations/vscode/target';
import type { Remote } from '../../protocol/channel';
import { panelChannel, type Location, type PanelView, type SettingsSection } from '../../protocol/panel';
import type { Services } from '../services';
import { serveAgentSettings } from './agent-settings/serve';
import { serveAutomations } from './automations/serve';
import { serveBoard } from './board/serve';
import { serveCustomization } from './customization/serve';
import { Page } from './page';

const VIEW_TYPE = 'agentCanvas.panel';

/** The one editor tab that holds the board, automations and settings. */
export function activatePanel(extension: vscode.Uri, services: Services): Disposable {
  let open: { panel: vscode.WebviewPanel; view: Remote<PanelView> } | undefined;
  /** Kept for a page that is still loading. */
  let wanted: Location | undefined;

  function adopt(panel: vscode.WebviewPanel, location?: Location): void {
    const page = new Page(panel.webview, extension);
    let onBoard = false;
    panel.iconPath = vscode.Uri.joinPath(extension, 'media', 'icon.png');
    page.serve(panelChannel, (view) => {
      open = { panel, view };
      return {
        ready: () => wanted,
        arrived: ({ tab }) => {
          wanted = undefined;
          onBoard = tab === 'board';
          attention.showOverview(onBoard && panel.visible);
        },
        backends: () =>
          services.backends
            .all()
            .filter(({ conversations }) => !conversations)
            .map(({ id, name }) => ({ id, name })),
      };
    });
    serveBoard(page, services, panel);
    for (const serve of [serveAutomations, serveAgentSettings, serveCustomization]) serve(page, services);
    page.load('panel', location);
    page.add(panel.onDidChangeViewState(() => attention.showOverview(onBoard && panel.visible)));
    panel.onDidDispose(() => {
      attention.showOverview(false);
      page.dispose();
      open = wanted = undefined;
    });
  }

  function show(location: Location): void {
    if (!open) {
      // A form may hold a key, which must neither be stored nor be lost when the user looks at a file.
      const options = { retainContextWhenHidden: true };
      return adopt(
        vscode.window.createWebviewPanel(VIEW_TYPE, 'Agent Canvas', vscode.ViewColumn.Active, options),
        location,
      );
    }
    void open.view.navigate.asEvent((wanted = location));
    open.panel.reveal();
  }

  const text = (subject: unknown) => (typeof subject === 'string' ? subject : undefined);
  return new Lifetime(
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, { deserializeWebviewPanel: async (panel) => adopt(panel) }),
    command('openCanvas', (subject?: unknown) => show({ tab: 'board', subject: text(subject) })),
    command('openAutomations', (subject?: unknown) => show({ tab: 'automations', subject: text(subject) })),
    command('openSettings', (section?: unknown, subject?: unknown) =>
      show({ tab: 'settings', section: text(section) as SettingsSection | undefined, subject: text(subject) }),
    ),
  );
}
