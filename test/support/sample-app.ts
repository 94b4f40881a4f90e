import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, readFileSync } from 'node:fs';
import { createRepository } from './repository';

const SERVICE = `require('node:http').createServer((_, response) => response.writeHead(200, { 'content-type': 'text/html' })
  .end('<h1>From the service</h1>')).listen(process.argv[2], '127.0.0.1', () => console.log('service is listening'));`;

const PAGE = `export function activate(host) {
  host.registerPage('home', async ({ container, path, navigate }) => {
    const add = (tag, text) => container.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
    if (path === 'service') return host.appBackendView.mount({ container });
    add('h1', 'Server ' + (await host.agentServer.request({ path: '/server_info' })).version);
    add('p', 'Secret: ' + (await host.agentServer.request({ path: '/api/settings/secrets/ANY' }).catch((error) => error.status)));
    add('button', 'Service').onclick = () => navigate('/extensions/sample/home/service');
  });
}`;

/** A repository that holds an app with one page and a service. The server runs services only on Linux. */
export function sampleApp() {
  const repository = createRepository({
    'extension.js': PAGE,
    'service/serve.js': SERVICE,
    'service/run': `#!/bin/sh\nexec "${process.execPath}" "$(dirname "$0")/serve.js" "$1"\n`,
  });
  chmodSync(repository.path('service/run'), 0o755);
  execFileSync('tar', ['-czf', 'service.tar.gz', '-C', 'service', 'run', 'serve.js'], { cwd: repository.root });
  const sha256 = createHash('sha256')
    .update(readFileSync(repository.path('service.tar.gz')))
    .digest('hex');
  const artifact = { path: 'service.tar.gz', sha256 };
  const manifest = {
    schema_version: 1,
    name: 'sample',
    display_name: 'Sample',
    description: 'Shows the version of the server.',
    version: '1.0.0',
    entrypoint: 'extension.js',
    contributes: { pages: [{ id: 'home', title: 'Home', path: '/home' }] },
    backend: {
      schema_version: 1,
      artifacts: { 'linux-amd64': artifact, 'linux-arm64': artifact },
      argv: ['{artifact_dir}/run', '{port}'],
      inherit_environment: ['PATH'],
    },
  };
  repository.commit({ 'canvas-extension.json': JSON.stringify(manifest) });
  return repository;
}
