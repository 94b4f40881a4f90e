import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { findPreset } from '../../../extension/agents/acp/presets';
import { Agents } from '../../../extension/agents/agents';
import { accessOf } from '../../../extension/agents/credentials/access';
import { signInCommand } from '../../../extension/agents/credentials/sign-in';
import { createBackends } from '../../../extension/backends/create';
import { LocalShell } from '../../../extension/common/local-shell';
import { mask } from '../../../extension/common/mask';
import { runPath, scratchFolder } from '../../support/scratch';
import { MemoryVault } from '../../support/vault';

describe('Agents, with no server', () => {
  const usualHome = process.env.HOME;
  const model = { name: 'Opus', model: 'anthropic/opus', keys: { api_key: 'dummy-opus-key' } };
  let uses, agents;
  const signIn = (file, content) => uses.shell.writeFile(`${process.env.HOME}/${file}`, JSON.stringify(content));
  const storedKeys = () => [...uses.vault.values.values()];

  beforeEach(() => {
    process.env.HOME = scratchFolder('user');
    const shell = new LocalShell(scratchFolder());
    uses = { shell, vault: new MemoryVault(), backends: createBackends({ shell, root: runPath('ROOT') }) };
    agents = new Agents(uses);
  });
  afterEach(() => {
    process.env.HOME = usualHome;
    uses.backends.dispose();
  });

  it('offers to set one up when none is, and takes any command without that', async () => {
    await assert.rejects(agents.resolve(), ({ fix }) => fix.command === 'agentCanvas.setUp');
    await assert.rejects(agents.resolve('openhands'), { code: 'not-set-up' });
    await assert.rejects(agents.resolve('nobody'), { code: 'unknown-agent', message: /Claude Code/ });
    await assert.rejects(agents.resolve({ command: [] }), { code: 'invalid-input' });
    assert.equal((await agents.resolve({ command: ['node', 'helper.js'] })).ready, true);
  });

  it('finds a preset by name or id in any case, and never takes a command for it', async () => {
    for (const name of [' claude  CODE', 'Claude-Code']) assert.equal((await agents.resolve(name)).name, 'Claude Code');
    assert.equal((await agents.resolve({ command: ['codex'] })).name, 'codex (command)');
  });

  it('defaults to the agent that is signed in, until the user chooses', async () => {
    await signIn('.claude/.credentials.json', { mcpOAuth: { server: {} } });
    await signIn('.codex/auth.json', { tokens: { refresh_token: 'dummy' } });
    assert.equal((await agents.resolve()).name, 'Codex');
    await agents.profiles.makeDefault((await agents.profiles.save({ name: 'Mine', command: 'mine --acp' })).id);
    assert.deepEqual(
      (await agents.list()).filter(({ ready }) => ready).map(({ name }) => name),
      ['Mine', 'Codex'],
    );
  });

  it('says which credential applies when there are two', async () => {
    const summary = async (id, key) => (await accessOf(findPreset(id), [key], uses.shell)).summary;
    await signIn('.claude/.credentials.json', { claudeAiOauth: {} });
    await signIn('.codex/auth.json', { tokens: {} });
    assert.match(await summary('claude-code', 'ANTHROPIC_API_KEY'), /^Uses the saved ANTHROPIC_API_KEY, and not your/);
    assert.match(await summary('codex', 'OPENAI_API_KEY'), /^Uses your Codex sign-in, and not the saved/);
    await signIn('.codex/auth.json', { OPENAI_API_KEY: 'dummy', tokens: null });
    assert.match(await summary('codex', 'OPENAI_API_KEY'), /^Uses the saved OPENAI_API_KEY/);
  });

  it('signs in by a code when the extension host is remote', () => {
    const last = (isRemote) => signInCommand(findPreset('codex'), uses.shell, isRemote).command.at(-1);
    assert.deepEqual([last(false), last(true)], ['login', '--device-auth']);
  });

  it('refuses credentials that cannot work, and keeps those that it had', async () => {
    const save = (keys) =>
      agents.profiles.save({ id: 'claude-code', name: 'Claude Code', preset: 'claude-code', keys });
    await save({ CLAUDE_CODE_OAUTH_TOKEN: 'sk-ant-oat01-dummy' });
    await assert.rejects(save({ ANTHROPIC_BASE_URL: 'https://example.com' }), { code: 'token-with-base-url' });
    await assert.rejects(save({ ANTHROPIC_API_KEY: 'sk-ant-oat01-dummy' }), /OAuth token, not an API key/);
    await assert.rejects(
      agents.profiles.save({ name: 'C', preset: 'codex', keys: { CODEX_AUTH_JSON: '~/auth.json' } }),
      /not its path/,
    );
    await assert.rejects(agents.profiles.save({ name: 'C', command: 'MY_API_KEY=dummy agent' }), /plain text/);
    assert.deepEqual(storedKeys(), ['sk-ant-oat01-dummy']);
  });

  it('keeps a key through a rename, copies it to a duplicate, and deletes it with its model', async () => {
    const saved = await agents.savedModels.save(model);
    await agents.savedModels.save({ ...saved, name: 'Big', keys: { api_key: '' } });
    const copy = await agents.savedModels.save({ model: saved.model, copyOf: saved.id });
    await agents.savedModels.delete(saved.id);
    assert.deepEqual(await agents.keys.of(await agents.registry.read(), copy.id), model.keys);
    assert.deepEqual(storedKeys(), ['dummy-opus-key']);
    assert.equal(mask('with dummy-opus-key'), 'with <secret-hidden>');
  });

  it('refuses a name that is taken, and the deletion of a model in use', async () => {
    const { id } = await agents.savedModels.save(model);
    await assert.rejects(agents.savedModels.save({ ...model, name: 'OPUS ' }), /is taken/);
    await agents.profiles.save({ name: 'Reviewer', model: 'opus' });
    await assert.rejects(agents.savedModels.delete(id), /used by Reviewer/);
  });

  it('still finds a renamed agent for the conversations that it started', async () => {
    const saved = await agents.profiles.save({ name: 'Before', command: 'agent' });
    await agents.profiles.save({ ...saved, name: 'After' });
    assert.equal((await agents.resolve('Before')).name, 'After');
  });

  it('loses nothing when two windows save at once', async () => {
    const windows = [agents, new Agents(uses)];
    await Promise.all([0, 1, 2, 3, 4, 5].map((n) => windows[n % 2].secrets.save({ name: `S${n}`, value: 'dummy' })));
    assert.equal((await agents.registry.read()).secrets.length, 6);
  });

  it('saves all of a batch of secrets or none, whatever they are named', async () => {
    await assert.rejects(agents.secrets.save({ name: 'GOOD', value: 'x' }, { name: '1 bad', value: 'x' }), /letter/);
    await assert.rejects(agents.secrets.save({ name: 'BIG', value: 'x'.repeat(70_000) }), /at most 64 kB/);
    assert.deepEqual(storedKeys(), []);
    await agents.secrets.save({ name: 'toString', value: ' one line\r\n' }, { name: 'PEM', value: 'a\r\nb\r\n' });
    const values = await agents.secrets.values(await agents.registry.read(), ['toString', 'PEM']);
    assert.deepEqual(values, { toString: 'one line', PEM: 'a\nb\n' });
  });

  it('reports a damaged file, and does not overwrite it', async () => {
    writeFileSync(agents.registry.path, '{"version": 1, "data": {');
    await assert.rejects(agents.savedModels.save(model), { code: 'damaged-file' });
    assert.equal(readFileSync(agents.registry.path, 'utf8'), '{"version": 1, "data": {');
  });
});
