import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cache, root } from './places.mjs';
import { fail, outputOf, run } from './programs.mjs';

const { conda, debian } = JSON.parse(readFileSync(join(root, 'config/tools.json'), 'utf8'));

const versionIn = (text) => /^\D*(\d+\.\d+\.\d+)/m.exec(text ?? '')?.[1];

function isGoodEnough(program) {
  const version = versionIn(outputOf(program, ...(conda[program].versionArgs ?? ['--version'])));
  return version !== undefined && version.localeCompare(conda[program].atLeast, 'en', { numeric: true }) >= 0;
}

/** conda's own launcher splits arguments at spaces, and runs whichever Node comes first on PATH. */
function writeCodeServerLauncher(prefix, folder) {
  mkdirSync(folder);
  const launcher = `#!/bin/sh\nexec "${prefix}/bin/node" "${prefix}/share/code-server/out/node/entry.js" "$@"\n`;
  writeFileSync(join(folder, 'code-server'), launcher, { mode: 0o755 });
}

/** Puts a program of `config/tools.json` on this process's PATH, if it can be had. */
export async function provideTool(program) {
  const spec = conda[program].package;
  const prefix = join(cache, 'tools', spec.replace('=', '-'));
  const bin = join(prefix, program === 'code-server' ? 'launcher' : 'bin');
  const complete = join(prefix, '.complete');

  if (!existsSync(complete)) {
    if (isGoodEnough(program)) return true;
    if (process.platform === 'win32' || !outputOf('micromamba', '--version')) return false;
    console.log(`Installing ${spec} in ${prefix}`);
    rmSync(prefix, { recursive: true, force: true });
    await run('micromamba', ['create', '-yq', '-p', prefix, '--override-channels', '-c', 'conda-forge', spec]);
    if (program === 'code-server') writeCodeServerLauncher(prefix, bin);
    writeFileSync(complete, '');
  }
  process.env.PATH = `${bin}${delimiter}${process.env.PATH}`;
  return true;
}

export async function requireTool(program) {
  if (await provideTool(program)) return;
  fail(
    `${program} ${conda[program].atLeast} or later is needed. Install it, or install micromamba to have it fetched.`,
  );
}

/** Installs the Debian packages that tests use where that needs no password, and otherwise names what is missing. */
async function provideSystemPackages() {
  if (!outputOf('apt-get', '--version')) return;
  const missing = debian.filter((name) => outputOf('dpkg-query', '-Wf', '${db:Status-Status}', name) !== 'installed');
  if (missing.length === 0) return;
  if (process.getuid() !== 0) return console.warn(`Some tests need these packages: ${missing.join(' ')}`);

  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  await run('apt-get', ['update', '-qq'], { env });
  await run('apt-get', ['install', '-qq', '--no-install-recommends', ...missing], { env });
}

/** Only uv is a must: it can fetch Python itself, and not every suite needs the rest. */
export async function provideTestTools() {
  await provideSystemPackages();
  await requireTool('uv');
  for (const program of Object.keys(conda))
    if (!(await provideTool(program))) console.warn(`Some tests need ${program}, which was not found.`);
}
