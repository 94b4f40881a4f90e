import type { RecommendedAutomation } from '@openhands/extensions/automations';
import * as l10n from '@vscode/l10n';
import { createTarGzip } from 'nanotar';
import type { Agents } from '../../agents/agents';
import { CanvasError } from '../../common/errors';
import type { Work } from '../../common/work';
import type { Catalogue } from '../../customization/catalogue';
import type { Site } from '../site';
import { toService } from '../trigger';
import { Zone } from '../zone';
import { draftOf, fillConfig, setUpPrompt, type Values } from './catalogue';

const IMPORTS_SDK = /^\s*(from|import) openhands\b/m;

interface Uses {
  site: Site;
  agents: Agents;
  catalogue: Catalogue;
}

/** Creates, turned off, a catalogue entry that ships a program. It is refused where the backend cannot run it. */
export async function createScript(
  entry: RecommendedAutomation,
  values: Values,
  { site, agents, catalogue }: Uses,
  work?: Work,
): Promise<string> {
  const { files: sources, config, entrypoint, timeout } = entry.setup!.bundle!;
  const fix = {
    label: l10n.t('Set it up with an agent'),
    command: 'agentCanvas.newConversation',
    args: [{ prompt: setUpPrompt(entry) }],
  };
  const refuse = (cause: string) =>
    new CanvasError('cannot-run', l10n.t('{0} cannot run this one: {1}', site.backend.name, cause), { fix });
  const files = await Promise.all(
    Object.entries(sources).map(async ([name, source]) => ({ name, data: await read(catalogue, source) })),
  );

  const server = await site.backend.connect(work);
  const needsSdk = files.some(({ data }) => IMPORTS_SDK.test(data));
  const probe = needsSdk ? 'import importlib.metadata as m; m.version("openhands-sdk")' : '';
  if ((await server.client.bash.executeCommand(`python3 -c '${probe}'`)).exit_code !== 0) {
    throw refuse(needsSdk ? l10n.t('its python3 does not have the OpenHands SDK.') : l10n.t('it has no python3.'));
  }
  const { features } = await site.api.capabilities();
  const missing = entry.requires.features?.find((feature) => !features.includes(feature));
  if (missing) throw refuse(l10n.t('its automation service lacks “{0}”.', missing));
  const launch = await agents.launch(undefined, server, {}, work);
  if (launch.kind !== 'openhands') throw refuse(l10n.t('it needs OpenHands as the default agent.'));

  const trigger = toService({ ...draftOf(entry, values).trigger, timezone: new Zone().name }, '');
  const { agent_profile_id } = launch.request;
  const code = await createTarGzip([...files, { name: 'config.json', data: fillConfig(config, values) }]);
  return (
    await site.api.save({ name: entry.name, trigger, entrypoint, timeout, agent_profile_id, enabled: false }, code)
  ).id;
}

/** `source` is a path such as `skills/news-digest/scripts/main.py`. */
async function read(catalogue: Catalogue, source: string): Promise<string> {
  const [, name = '', ...rest] = source.split('/');
  const files = await catalogue.files('skills', name);
  const file = files.find(({ path }) => path === rest.join('/'));
  if (!file) throw new CanvasError('not-found', l10n.t('The catalogue has nothing named {0}.', source));
  return file.text;
}
