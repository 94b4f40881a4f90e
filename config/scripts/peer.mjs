import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { cache, root } from './places.mjs';

const read = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));
const pins = { ...read('test/bench/peer.json'), sdk: read('config/defaults.json').server.version };

/** Where Agent Canvas is unpacked for the bench, outside the project. */
export const peerFolder = join(
  cache,
  `peer-${createHash('sha256').update(JSON.stringify(pins)).digest('hex').slice(0, 8)}`,
);

/** Its automations install the SDK at each run. With these they find it in a warm cache. */
export const peerUv = { UV_CACHE_DIR: join(peerFolder, 'uv'), UV_CONSTRAINT: join(peerFolder, 'constraints.txt') };

export async function installPeer() {
  const marker = join(peerFolder, 'complete');
  if (existsSync(marker)) return;
  console.log(`Installing ${pins.canvas}`);
  rmSync(peerFolder, { recursive: true, force: true });
  mkdirSync(peerFolder, { recursive: true });
  const run = execa({ cwd: peerFolder, env: peerUv });

  // Its page comes built, so only what serves the page is installed of its dependencies.
  const { stdout: archive } = await run`npm pack --silent ${pins.canvas}`;
  await run`tar xzf ${archive}`;
  await run`npm install --prefix . --ignore-scripts --no-audit --no-fund ${pins.dependencies}`;

  writeFileSync(peerUv.UV_CONSTRAINT, pins.pythonConstraints.join('\n'));
  await run`uv venv --no-project --python 3.12 venv`;
  await run`uv pip install --python venv ${['sdk', 'tools', 'workspace'].map((name) => `openhands-${name}==${pins.sdk}`)}`;
  writeFileSync(marker, '');
}
