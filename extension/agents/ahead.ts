import { findPreset } from './acp/presets';
import { needsWindow } from './models/models';
import { modelOf } from './openhands-runtime';
import { isBackendProfile } from './profiles/backend-profiles';
import type { Target } from './runtime';
import { SECRETS, type Definitions } from './store/definitions';

/** The definitions that one agent needs, and no others. */
export function definitionsFor({ definitions, profile }: Target, wantedModel?: string): Definitions {
  const ours = profile.id !== '' && !isBackendProfile(profile);
  const models = ours && profile.kind === 'openhands' ? [modelOf({ definitions, profile }, wantedModel)] : [];
  if (models[0]?.source === 'editor') throw needsWindow(models[0]);
  const connections = definitions.connections.filter(({ id }) => id === models[0]?.connection);
  const secrets = ours ? definitions.secrets.filter(({ name }) => profile.secrets.includes(name)) : [];
  const owners = [...models, ...connections, ...(findPreset(profile.preset) ? [profile] : [])];
  const keys = Object.fromEntries(owners.map(({ id }) => [id, definitions.keys[id] ?? {}]));
  keys[SECRETS] = Object.fromEntries(secrets.map(({ name }) => [name, definitions.keys[SECRETS]?.[name] ?? '']));
  const { installation, revision } = definitions;
  return { installation, revision, profiles: ours ? [profile] : [], models, connections, secrets, everGiven: {}, keys };
}
