import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Profile } from '../../protocol/agents';
import type { Agents } from '../agents';
import { allProfiles, findProfile } from '../profiles/profiles';
import { invalid } from '../typed';

/** The agent that a command was given, or else the one that the user picks. */
export async function pickProfile(
  agents: Agents,
  name: unknown,
  fits: (profile: Profile) => boolean = () => true,
): Promise<Profile | undefined> {
  const definitions = await agents.registry.read();
  if (typeof name === 'string') {
    const profile = findProfile(definitions, name);
    if (profile && fits(profile)) return profile;
    throw invalid(l10n.t('There is no agent “{0}”.', name));
  }
  const items = allProfiles(definitions)
    .filter(fits)
    .map(async (profile) => {
      const { summary } = await agents.roster.access(definitions, profile);
      return { label: profile.name, description: summary, profile };
    });
  return (await vscode.window.showQuickPick(Promise.all(items), { placeHolder: l10n.t('Choose an agent') }))?.profile;
}
