import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { hideSecret } from '../../../extension/common/mask';
import { Apps } from '../../../extension/customization/apps/apps';
import { sampleApp } from '../../support/sample-app';
import { scratchFolder } from '../../support/scratch';
import { sharedServer } from '../../support/server';

describe('apps', () => {
  let server, apps, origin;

  beforeEach(async () => {
    server = await sharedServer();
    apps = new Apps(server);
    origin = sampleApp();
    await apps.install(pathToFileURL(origin.root).href);
  });
  afterEach(() => apps.uninstall('sample'));

  it('runs nothing of an app until it is enabled, nor after an update until it is enabled again', async () => {
    const uses = [
      () => apps.bundle('sample'),
      () => apps.startService('sample'),
      () => apps.request('sample', { path: '/server_info' }),
    ];
    for (const use of uses) await assert.rejects(use, { code: 'not-trusted' });
    await apps.setEnabled('sample', true);
    assert.match(await apps.bundle('sample'), /registerPage/);

    const revision = origin.commit({ 'extension.js': 'export function activate() {}' });
    await apps.update('sample');
    assert.equal((await apps.get('sample')).revision, revision);
    await assert.rejects(apps.bundle('sample'), { code: 'not-trusted' });
  });

  it('starts its service on Linux, and stops it when the app is disabled', async () => {
    await apps.setEnabled('sample', true);
    if (process.platform !== 'linux') return assert.equal((await apps.get('sample')).service.state, 'unsupported');
    await apps.startService('sample');
    assert.match(
      await (await fetch(`http://127.0.0.1:${await apps.servicePort('sample')}`)).text(),
      /From the service/,
    );
    assert.match(await apps.serviceLog('sample'), /service is listening/);

    await apps.setEnabled('sample', false);
    assert.equal((await apps.list())[0].service.state, 'stopped');
  });

  it('relays requests and uploads to its own server, and no answer that holds a key', async () => {
    await apps.setEnabled('sample', true);
    const request = (fields) => apps.request('sample', fields);
    const file = join(scratchFolder(), 'ação.txt');
    const query = `?path=${encodeURIComponent(file)}`;
    await request({
      method: 'POST',
      path: `/api/file/upload${query}`,
      form: [{ name: 'file', file: 'a', value: btoa('saved') }],
    });
    assert.equal(readFileSync(file, 'utf8'), 'saved');

    hideSecret('dummy-key-of-the-app-test');
    writeFileSync(file, 'dummy-key-of-the-app-test');
    assert.equal(await request({ path: `/api/file/download${query}` }), '<secret-hidden>');
    for (const path of [
      '/api/settings/secrets/ANY',
      '/api/x/../settings/%73ecrets/ANY',
      'server_info',
      '//127.0.0.1/api/settings',
    ]) {
      await assert.rejects(request({ path }), { code: 'http-403' });
    }

    await server.client.settings.createMcpServer('keyed', {
      transport: 'stdio',
      command: 'x',
      enabled: false,
      env: { A: 'dummy-value' },
    });
    const settings = await request({ path: '/api/settings', headers: { 'X-Expose-Secrets': 'plaintext' } });
    await server.client.settings.deleteMcpServer('keyed');
    assert.equal(settings.agent_settings.mcp_config.keyed.env.A, '**********');
  });
});
