import { execaNode } from 'execa';
import { root } from './places.mjs';
import { createScratch } from './scratch.mjs';

const scratch = createScratch();
const { exitCode } = await execaNode(
  'node_modules/mocha/bin/mocha.js',
  ['--config', 'config/mocha.json', ...process.argv.slice(2)],
  { cwd: root, env: scratch.env, extendEnv: false, stdio: 'inherit', ipc: false, reject: false },
);
scratch.remove();
process.exitCode = exitCode ?? 1;
