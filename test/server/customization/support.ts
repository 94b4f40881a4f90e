import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { LocalShell } from '../../../extension/common/local-shell';
import { Catalogue } from '../../../extension/customization/catalogue';
import { Customization } from '../../../extension/customization/customization';
import { scriptedAgents } from '../../support/agents';
import { scriptedModel } from '../../support/model';
import { runPath, scratchFolder } from '../../support/scratch';
import { sharedBackends, sharedServer } from '../../support/server';
import { until } from '../../support/until';

/** One that has been given no consent yet. */
export const newCustomization = () =>
  new Customization(new LocalShell(scratchFolder()), new Catalogue(join(runPath('ROOT'), 'dist', 'catalogue')));

const started = [];

export async function deleteConversations() {
  const { client } = await sharedServer();
  await Promise.all(started.splice(0).map((id) => client.conversations.deleteConversation(id)));
}

/** Runs one turn of the default agent, with what `customization` adds. */
export async function converse(customization, { folder, directory = folder, plugins = [], text = 'Go.', steps = [] }) {
  const server = await sharedServer();
  const script = (await scriptedModel()).script(...steps, { text: 'Done.' });
  const id = randomUUID();
  const { request } = await (await scriptedAgents(await sharedBackends())).launch(undefined, server, {});
  const { conversations } = server.client;
  await conversations.createConversation({
    ...request,
    ...(await customization.additions(server, { id, folder, directory, plugins })),
    conversation_id: id,
    autotitle: false,
    workspace: { kind: 'LocalWorkspace', working_dir: directory },
  });
  started.push(id);
  await conversations.sendEvent(
    id,
    { role: 'user', content: [{ type: 'text', text: script.prompt(text) }] },
    { run: true },
  );
  const status = await until(
    async () => /finished|error/.exec((await conversations.getConversation(id)).execution_status)?.[0],
  );
  assert.equal(status, 'finished');
  const last = script.requests.at(-1);
  return { id, folder, directory, tools: last.tools, said: last.messages.map((message) => message.text).join('\n') };
}

export const skillFile = (name, body = 'Do it well.') =>
  `---\nname: ${name}\ndescription: About ${name}.\n---\n${body}\n`;

export const hooksFile = (command) =>
  JSON.stringify({ hooks: { UserPromptSubmit: [{ hooks: [{ type: 'command', command }] }] } });

/** The files of a plugin with one skill, and a hook that makes the file `<name>-ran`. */
export const pluginFiles = (name, folder = '.') => ({
  [`${folder}/.plugin/plugin.json`]: JSON.stringify({ name, version: '1.0.0', description: `About ${name}.` }),
  [`${folder}/hooks/hooks.json`]: hooksFile(`touch ${name}-ran`),
  [`${folder}/skills/${name}-skill/SKILL.md`]: skillFile(`${name}-skill`),
});
