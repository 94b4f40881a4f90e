// Runs one of the scripts beside it, after setting up Node and the packages: `node bootstrap.mjs test [args]`.
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './places.mjs';
import { exitCodeOf, run } from './programs.mjs';
import { requireTool } from './tools.mjs';

function packagesAreCurrent() {
  const modules = join(root, 'node_modules');
  const record = join(modules, '.package-lock.json');
  if (!existsSync(record)) return false;
  // A link leads to another checkout's packages, which `npm ci` would empty.
  if (lstatSync(modules).isSymbolicLink()) return true;

  const packagesIn = (file) => JSON.parse(readFileSync(file, 'utf8')).packages;
  const installed = packagesIn(record);
  return Object.entries(packagesIn(join(root, 'package-lock.json'))).every(
    ([path, { version, optional }]) =>
      path === '' || (installed[path] ? installed[path].version === version : optional),
  );
}

await requireTool('node');
if (!packagesAreCurrent()) await run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']);

const [script, ...args] = process.argv.slice(2);
process.exitCode = await exitCodeOf('node', [join(root, 'config/scripts', `${script}.mjs`), ...args]);
