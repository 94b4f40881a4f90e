import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { checkValues, draftOf, isScript, setUpPrompt } from '../../../automations/templates/catalogue';
import { createScript } from '../../../automations/templates/script';
import { showForm, showPage } from '../../../automations/vscode/target';
import { withProgress } from '../../../common/vscode/commands';
import type { Services } from '../../services';

/** A prompt fills our form, a program is created as it is, and the rest are set up in a conversation. */
export async function useCatalogue(
  services: Services,
  id: string,
  typed: Record<string, string>,
  backend?: string,
): Promise<void> {
  const {
    automations,
    agents,
    customization: { catalogue },
  } = services;
  const entry = (await catalogue.index()).automations.find((candidate) => candidate.id === id)!;
  const values = checkValues(entry, typed);
  if (entry.setup?.prompt) return showForm(automations, draftOf(entry, values));
  if (!isScript(entry))
    return vscode.commands.executeCommand('agentCanvas.newConversation', { prompt: setUpPrompt(entry) });
  const created = await withProgress(l10n.t('Saving the automation'), async (work) =>
    createScript(entry, values, { site: await automations.site(backend, work), agents, catalogue }, work),
  );
  await automations.overview.refresh();
  await showPage(created);
}
