import type * as vscode from 'vscode';
import type { Backends } from '../../backends/backends';
import { inBackground } from '../../common/log';
import type { Shell } from '../../common/shell';
import { Customization } from '../customization';
import { offerConsent } from './consent';

export function activateCustomization(
  context: vscode.ExtensionContext,
  { shell }: { shell: Shell; backends: Backends },
): Customization {
  const customization = new Customization(shell);
  context.subscriptions.push(offerConsent(customization));
  inBackground('Unpacking the public skills', customization.catalogue.unpackStandardSkills(shell));
  return customization;
}
