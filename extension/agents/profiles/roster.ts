import * as l10n from '@vscode/l10n';
import type { Server } from '../../backends/backend';
import type { Backends } from '../../backends/backends';
import { CanvasError } from '../../common/errors';
import { sameName } from '../../common/names';
import type { Shell } from '../../common/shell';
import type { Access, Profile } from '../../protocol/agents';
import type { AgentChoice } from '../../protocol/conversation';
import { findPreset } from '../acp/presets';
import { accessOf, givenVariables } from '../credentials/access';
import { settingsFix, setUpFix } from '../fixes';
import type { Definitions } from '../store/definitions';
import { findNamed, invalid } from '../typed';
import { BackendProfiles, isBackendProfile } from './backend-profiles';
import { programName } from './command-line';
import { allProfiles, blankProfile, findProfile } from './profiles';

export interface Agent {
  /** `resolve` finds it again by this. An ad-hoc command is named for its program, and is not found again. */
  name: string;
  kind: 'openhands' | 'acp';
  model?: string;
  /** Whether it has the credentials that it needs. */
  ready: boolean;
  /** Set for an agent that a backend has of its own, and that runs only there. */
  backend?: string;
}

/** Who there is to choose from, who is ready, and whom a choice means. */
export class Roster {
  readonly backendProfiles: BackendProfiles;

  constructor(
    private readonly shell: Shell,
    backends: Backends,
  ) {
    this.backendProfiles = new BackendProfiles(backends);
  }

  /** The default, then the others that are ready, then the rest. */
  async list(definitions: Definitions): Promise<Agent[]> {
    const preferred = await this.preferred(definitions);
    const others = allProfiles(definitions).filter(({ id }) => id !== preferred?.id);
    const profiles = [...(preferred ? [preferred] : []), ...others, ...this.backendProfiles.known()];
    const agents = await Promise.all(profiles.map((profile) => this.describe(definitions, profile)));
    const rank = (agent: Agent) => (agent.ready || agent.name === preferred?.name ? 0 : 1);
    return agents.sort((a, b) => rank(a) - rank(b));
  }

  async describe(definitions: Definitions, profile: Profile): Promise<Agent> {
    const { name, kind, model } = profile;
    if (isBackendProfile(profile)) {
      return {
        name: findProfile(definitions, name) ? profile.fullName : name,
        kind,
        model,
        ready: true,
        backend: profile.backend,
      };
    }
    const { ready } = await this.access(definitions, profile);
    return { name, kind, ready, model: kind === 'acp' ? model : savedModel(definitions, profile)?.name };
  }

  async access(definitions: Definitions, profile: Profile, shell = this.shell): Promise<Access> {
    const preset = findPreset(profile.preset);
    if (preset) {
      const access = await accessOf(preset, givenVariables(definitions, profile), shell);
      if (access.ready || !Object.keys(profile.env).length) return access;
    }
    if (profile.kind === 'acp') return { ready: true, signedIn: false, summary: l10n.t('Uses its own settings.') };
    const model = savedModel(definitions, profile);
    const summary = model ? l10n.t('Uses {0}.', model.name) : l10n.t('Needs a model.');
    return { ready: Boolean(model), signedIn: false, summary };
  }

  /** The user's default, or else the first that is ready. */
  async preferred(definitions: Definitions): Promise<Profile | undefined> {
    const profiles = allProfiles(definitions);
    const chosen = profiles.find(({ id }) => id === definitions.defaultAgent);
    if (chosen) return chosen;
    for (const profile of profiles) if ((await this.access(definitions, profile)).ready) return profile;
    return undefined;
  }

  /** Ours if it is ready, or else the server's own. Without `server`, any that is connected is asked. */
  async choose(
    definitions: Definitions,
    choice?: AgentChoice,
    server?: () => Promise<Server | undefined>,
  ): Promise<Profile> {
    if (typeof choice === 'object') return adHoc(definitions, choice.command);
    const ours = choice ? findProfile(definitions, choice) : await this.preferred(definitions);
    if (ours && (await this.access(definitions, ours)).ready) return ours;

    const only = await server?.();
    const theirs = server && !only ? [] : await this.backendProfiles.load(only);
    const fallback = () => ours ?? theirs.find(({ active }) => active) ?? theirs[0];
    const found = choice
      ? (findNamed(theirs, choice) ?? theirs.find(({ fullName }) => sameName(fullName, choice)) ?? ours)
      : fallback();
    if (found) return found;
    if (!choice) throw new CanvasError('not-set-up', l10n.t('No agent is set up yet.'), { fix: setUpFix() });
    const names = [...allProfiles(definitions), ...theirs].map(({ name }) => name).join(', ');
    const message = l10n.t('There is no agent “{0}”. The agents are {1}.', choice, names);
    throw new CanvasError('unknown-agent', message, { fix: settingsFix('agents') });
  }
}

function savedModel({ models }: Definitions, profile: Profile) {
  return models.find(({ id }) => id === profile.model) ?? models[0];
}

function adHoc(definitions: Definitions, command: string[]): Profile {
  if (!Array.isArray(command) || !command[0] || command.some((word) => typeof word !== 'string')) {
    throw invalid(l10n.t('An agent’s command is a list of words: the program, then its arguments.'));
  }
  // Under a profile's name, it would later be given that profile's credentials.
  const program = programName(command) || 'ACP';
  const name = findProfile(definitions, program) ? l10n.t('{0} (command)', program) : program;
  return { ...blankProfile(), id: '', name, kind: 'acp', command };
}
