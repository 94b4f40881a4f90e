import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readMcpFile } from '../../../extension/customization/mcp/import';
import { scratchFolder } from '../../support/scratch';

describe('importing MCP files', () => {
  const folder = scratchFolder('meu projeto');
  const read = (text, env = {}) => readMcpFile('mcp.json', Buffer.from(text), { folder, local: true, env });
  const never = () => assert.fail('Nothing should be asked.');
  const valuesOf = ({ values }) => Object.fromEntries(values.map(({ name, value }) => [name, value]));

  it("reads VS Code's format with comments, trailing commas and a BOM, asking once for each input", async () => {
    writeFileSync(join(folder, '.env'), '\uFEFFFROM_FILE="a b"\r\nPORT=1\r\n');
    const [local, remote] = read(
      [
        '\uFEFF{ // Ours',
        '"inputs": [{ "type": "promptString", "id": "key", "description": "API key", "password": true },],',
        '"servers": {',
        '  "Ação local": { "command": "npx", "args": ["-y", "${workspaceFolder}${/}data", 8080,], "envFile": "${workspaceFolder}/.env",',
        '    "env": { "KEY": "${input:key}", "REGION": "${env:REGION}", "PORT": 2, "UNSET": null } },',
        '  /* far */ "remote": { "type": "sse", "url": "https://example.com//a", "headers": { "Authorization": "Bearer ${input:key}" } },',
        '}}',
      ].join('\r\n'),
      { REGION: 'south' },
    );
    const asked = [];
    const { draft, secrets } = await local.resolve(
      async ({ description }) => (asked.push(description), 'dummy-$&-key\n'),
    );

    assert.deepEqual([draft.name, draft.args, draft.cwd], ['Acao-local', ['-y', join(folder, 'data'), '8080'], folder]);
    assert.deepEqual(valuesOf(draft), { FROM_FILE: 'a b', PORT: '2', KEY: 'dummy-$&-key', REGION: 'south', UNSET: '' });
    assert.deepEqual([asked, secrets], [['API key'], ['dummy-$&-key', 'south']]);
    const { draft: far } = await remote.resolve(never);
    assert.deepEqual(
      [far.transport, far.url, valuesOf(far)],
      ['sse', 'https://example.com//a', { Authorization: 'Bearer dummy-$&-key' }],
    );
  });

  it("reads Claude Code's variables and defaults, and asks for one that is not set", async () => {
    const servers = { api: { url: '${BASE:-https://example.com}/mcp', headers: { A: '${SET:-no}', B: '${MISSING}' } } };
    const [api] = read(JSON.stringify({ mcpServers: servers }), { SET: 'yes' });
    const { draft } = await api.resolve(async ({ id }) => `typed ${id}`);
    assert.deepEqual(
      [draft.transport, draft.url, valuesOf(draft)],
      ['http', 'https://example.com/mcp', { A: 'yes', B: 'typed MISSING' }],
    );
  });

  it('names the place of a mistake, without repeating the value', async () => {
    assert.throws(() => read('{\n"servers": {\n"a" {} } }'), /mcp\.json is not valid JSON at line 3/);
    assert.throws(
      () => read('{ "servers": { "a": { "args": "dummy-key" } } }'),
      ({ message }) => message.includes('servers.a.args') && !message.includes('dummy'),
    );
    assert.throws(() => read(Buffer.from('\uFEFF{}', 'utf16le')), /not UTF-8/);
    await assert.rejects(
      read('{ "servers": { "a": { "command": "${command:pick}" } } }')[0].resolve(never),
      /\$\{command:pick\}/,
    );
    assert.deepEqual(read('// Nothing yet'), []);
  });
});
