import * as l10n from '@vscode/l10n';
import { parse } from 'dotenv';
import type { Server } from '../../backends/backend';
import { sameName } from '../../common/names';
import type { KeyChanges, Profile, ProfileDraft } from '../../protocol/agents';
import { findPreset, presets } from '../acp/presets';
import { checkCredentials } from '../credentials/check';
import { cleanCredentials, refuseConflict } from '../credentials/fields';
import { findModel } from '../models/models';
import { checkOptions } from '../schema';
import { keyFields, put, type Definitions } from '../store/definitions';
import type { Keys } from '../store/keys';
import type { Registry } from '../store/registry';
import { findNamed, identify, invalid } from '../typed';
import { parseCommand } from './command-line';

export const blankProfile = () => ({ secrets: [], options: {}, env: {} });

const builtIn: Profile[] = [
  { ...blankProfile(), id: 'openhands', name: 'OpenHands', kind: 'openhands' },
  ...presets.map(({ id, name }) => ({ ...blankProfile(), id, name, kind: 'acp' as const, preset: id })),
];

export const isBuiltIn = (id: string) => builtIn.some((profile) => profile.id === id);

export function allProfiles({ profiles }: Definitions): Profile[] {
  const edited = (profile: Profile) => profiles.find(({ id }) => id === profile.id) ?? profile;
  return [...builtIn.map(edited), ...profiles.filter(({ id }) => !isBuiltIn(id))];
}

/** A conversation knows its agent by the name that it had at the start, so former names still count. */
export function findProfile(definitions: Definitions, wanted: string): Profile | undefined {
  return (
    findNamed(allProfiles(definitions), wanted) ??
    definitions.profiles.find(({ formerNames }) => formerNames?.some((name) => sameName(name, wanted)))
  );
}

/** Edits the user's agents. */
export class Profiles {
  constructor(
    private readonly registry: Registry,
    private readonly keys: Keys,
  ) {}

  async save(draft: ProfileDraft): Promise<Profile> {
    const changes = cleanCredentials(findPreset(draft.preset), draft.keys);
    const keys = draft.copyOf ? await this.keys.of(await this.registry.read(), draft.copyOf, changes) : changes;
    return this.registry.change(async (definitions, setKeys) => {
      const profile: Profile = {
        ...blankProfile(),
        ...identify(allProfiles(definitions), draft),
        secrets: draft.secrets ?? [],
        mcpServers: draft.mcpServers,
        ...(isAcp(draft) ? program(draft) : openHands(definitions, draft)),
      };
      const variables = variablesAfter(definitions, profile, keys);
      refuseConflict(variables);
      definitions.everGiven[profile.id] = [...new Set([...(definitions.everGiven[profile.id] ?? []), ...variables])];
      const previous = definitions.profiles.find(({ id }) => id === profile.id);
      const former = [...(previous?.formerNames ?? []), previous?.name ?? profile.name];
      put(definitions.profiles, { ...profile, formerNames: former.filter((name) => name !== profile.name) });
      await setKeys(profile.id, keys);
      return profile;
    });
  }

  /** Tries a draft's API key or its options, and saves nothing. Resolves to whether a provider took a key. */
  async test(draft: ProfileDraft, server: Server): Promise<boolean> {
    if (!isAcp(draft)) return checkOptions(server, draft.options ?? {}).then(() => false);
    const changes = cleanCredentials(findPreset(draft.preset), draft.keys);
    const credentials = await this.keys.of(await this.registry.read(), draft.id ?? draft.copyOf, changes);
    refuseConflict(Object.keys(credentials));
    // Its own variables may point it at another provider, and the key must go to no other.
    return Object.keys(program(draft).env).length === 0 && checkCredentials(server, credentials);
  }

  /** A built-in agent goes back to how it came. */
  delete(id: string): Promise<void> {
    return this.registry.change((definitions) => {
      definitions.profiles = definitions.profiles.filter((profile) => profile.id !== id);
      delete definitions.keys[id];
      if (definitions.defaultAgent === id) delete definitions.defaultAgent;
    });
  }

  makeDefault(id: string): Promise<void> {
    return this.registry.change((definitions) => void (definitions.defaultAgent = id));
  }
}

const isAcp = ({ kind, preset, command }: ProfileDraft) => (kind ? kind === 'acp' : Boolean(preset || command));

function variablesAfter(definitions: Definitions, profile: Profile, keys: KeyChanges): string[] {
  const saved = [...keyFields(definitions, profile.id), ...Object.keys(keys)].filter((field) => keys[field] !== null);
  return [...saved, ...profile.secrets, ...Object.keys(profile.env)];
}

function openHands(definitions: Definitions, draft: ProfileDraft) {
  const model = draft.model ? findModel(definitions, draft.model) : undefined;
  if (draft.model && !model) throw invalid(l10n.t('There is no model “{0}”.', draft.model));
  return {
    kind: 'openhands' as const,
    model: model?.id,
    tools: draft.tools,
    persona: draft.persona?.trim() || undefined,
    instructions: draft.instructions?.trim() || undefined,
    options: draft.options ?? {},
  };
}

function program({ preset, command = '', env = {}, model }: ProfileDraft) {
  if (preset && !findPreset(preset)) throw invalid(l10n.t('There is no agent “{0}”.', preset));
  const downloads = preset && !String(command).trim();
  const typed = downloads
    ? undefined
    : Array.isArray(command) && command[0]
      ? { command, env: {} }
      : parseCommand(String(command));
  const variables = { ...(typeof env === 'string' ? parse(env) : env), ...typed?.env };
  const secret = Object.keys(variables).find((name) => /(_KEY|_TOKEN|_SECRET|PASSWORD)$/i.test(name));
  if (secret) {
    throw invalid(l10n.t('{0} would be saved as plain text. Add it under Secrets, and give it to this agent.', secret));
  }
  return { kind: 'acp' as const, preset, command: typed?.command, env: variables, model: model?.trim() || undefined };
}
