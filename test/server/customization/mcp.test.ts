import assert from 'node:assert/strict';
import { readLoaded } from '../../../extension/customization/loaded';
import { McpServers } from '../../../extension/customization/mcp/servers';
import { storedSettings } from '../../../extension/customization/stored-settings';
import { emptyMcpDraft } from '../../../extension/protocol/mcp';
import { everything, remoteMcp } from '../../support/mcp';
import { createRepository } from '../../support/repository';
import { sharedServer } from '../../support/server';
import { until } from '../../support/until';
import { converse, deleteConversations, newCustomization } from './support';

describe('MCP servers', () => {
  let server, servers, remote;

  before(async () => {
    [server, remote] = await Promise.all([sharedServer(), remoteMcp()]);
    servers = new McpServers(server);
  });
  afterEach(async () => {
    await deleteConversations();
    for (const { draft } of await servers.list()) await servers.remove(draft.name);
  });
  after(() => remote.close());

  const add = (fields, secrets?) => servers.save({ ...emptyMcpDraft, ...fields }, true, secrets);
  const shown = async () => (await servers.list())[0].draft;
  const stored = async (name) => (await storedSettings(server, true)).mcp.get(name);
  const run = (...tools) =>
    converse(newCustomization(), { folder: createRepository().root, steps: tools.map((tool) => ({ tools: [tool] })) });

  it('gives the agent the tools of a command, and reports one beside it that fails to start', async () => {
    await add({ name: 'all', ...everything, values: [{ name: 'GREETING', value: 'hello-from-settings\n' }] });
    await add({ name: 'broken', command: 'no-such-program' });
    await add({ name: 'off', command: 'no-such-program' });
    await servers.setEnabled('off', false);

    const { id, said } = await run({ name: 'all_get-env', args: {} });
    assert.match(said, /"GREETING": "(hello-from-settings|<secret-hidden>)"/);
    const failures = await servers.diagnose(await readLoaded(server, id));
    assert.deepEqual(
      failures.map(({ name }) => name),
      ['broken'],
    );
    assert.match(failures[0].error, /no program "no-such-program"/);
  });

  it('says that a command ended before it answered', async () => {
    await add({ name: 'quits', command: process.execPath, args: ['--eval', 'process.exit(3)'] });
    assert.match((await servers.test('quits')).error, /ended before it answered/);
  });

  for (const [transport, path] of Object.entries({ http: '/mcp', sse: '/sse' })) {
    it(`sends a bearer token and headers over ${transport}, and keeps them through an edit that never saw them`, async () => {
      const values = [
        { name: 'X-Team', value: 'dummy-team' },
        { name: 'X-Old', value: 'dummy-old' },
      ];
      await add({
        name: 'far',
        transport,
        url: `${remote.url}/wrong`,
        auth: 'bearer',
        secret: `Bearer ${remote.token}\n`,
        values,
      });
      assert.doesNotMatch(JSON.stringify(await servers.list()), /dummy/);

      const draft = await shown();
      const renamed = { ...draft.values.find(({ name }) => name === 'X-Team'), name: 'X-Group' };
      await servers.save({ ...draft, url: remote.url + path, values: [renamed] }, false);
      assert.ok((await servers.test('far')).tools.includes('echo'));
      const headers = remote.headers.at(-1);
      assert.deepEqual([headers['x-group'], headers['x-team'], headers['x-old']], ['dummy-team', undefined, undefined]);
    });
  }

  it('reports a wrong token without repeating a credential', async () => {
    await add({
      name: 'far',
      transport: 'http',
      url: `${remote.url}/mcp?key=dummy-query`,
      auth: 'bearer',
      secret: 'dummy-wrong',
    });
    assert.match((await servers.test('far')).error, /401/);
    assert.doesNotMatch(JSON.stringify(await servers.list()), /dummy/);
  });

  it('hides credentials among the arguments, and keeps them through an edit', async () => {
    const args = ['serve', '--api-key', 'dummy-1', 'redis://me:dummy-2@host', 'dummy-3'];
    await add({ name: 'db', command: 'db', args }, ['dummy-3']);
    const draft = await shown();
    assert.doesNotMatch(JSON.stringify(draft), /dummy/);

    await servers.save({ ...draft, args: ['--quiet', ...draft.args.slice(2)] }, false);
    assert.deepEqual((await stored('db')).args, ['--quiet', ...args.slice(2)]);
    assert.doesNotMatch(JSON.stringify(await shown()), /dummy/);
  });

  it('changes a server from one type to another, and never replaces one by adding its name again', async () => {
    await add({ name: 'moved', command: 'old', args: ['x'], values: [{ name: 'A', value: 'b' }] });
    await assert.rejects(add({ name: ' moved ', command: 'new' }), /already/);
    await servers.save({ ...(await shown()), transport: 'http', url: remote.url }, false);
    assert.deepEqual(await stored('moved'), { transport: 'http', url: remote.url, enabled: true });
  });

  const browsers = {
    'reaches the backend': (page) => fetch(page).then(() => undefined),
    'is on another machine': async (page) => (await fetch(page, { redirect: 'manual' })).headers.get('location'),
  };
  for (const [where, browser] of Object.entries(browsers)) {
    it(`signs in by OAuth when the browser ${where}, and stays signed in until the address changes`, async () => {
      await add({ name: 'guarded', transport: 'http', url: `${remote.url}/oauth`, auth: 'oauth' });
      assert.equal((await servers.list())[0].needsSignIn, true);
      await servers.signIn('guarded', async (page, callback) => {
        await until(() => fetch(new URL(callback).origin), 'the backend to listen');
        return browser(page);
      });
      await servers.save(await shown(), false);

      assert.match((await run({ name: 'echo', args: { message: 'signed in' } })).said, /Echo: signed in/);
      const token = (await stored('guarded')).auth.state.tokens.access_token;
      assert.ok(!JSON.stringify(await servers.list()).includes(token));
      await servers.save({ ...(await shown()), url: `${remote.url}/elsewhere` }, false);
      assert.equal((await servers.list())[0].needsSignIn, true);
    });
  }
});
