import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, globSync, openSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { loopbackOnly } from './network.mjs';
import { root } from './places.mjs';
import { Scratch } from './scratch.mjs';

/** Longer than any suite takes on a busy machine; a hung one fails the run rather than holding it. */
const SUITE_TIMEOUT_MS = 30 * 60_000;

/** The test files at `paths`, under the name of their suite. */
export function findTests(paths) {
  const patterns = paths.map((path) => (path.endsWith('.ts') ? path : `${path}/**/*.test.ts`));
  return Object.groupBy(globSync(patterns, { cwd: root }).sort(), (file) => {
    const [, suite, folder] = file.split(sep);
    // They are a quarter of the server suite, which would otherwise end last by minutes.
    return suite === 'server' && folder === 'containers' ? folder : suite;
  });
}

/** Runs one suite in a home and a network of its own. Unless `live`, its output is returned and not printed. */
export async function runSuite(name, files, { grep, live, signal }) {
  const scratch = new Scratch();
  const selection = { files, grep };
  const [program, ...args] = [
    ...loopbackOnly(),
    process.execPath,
    '--require',
    './config/scripts/typescript.cjs',
    name === 'host' ? 'test/support/runners/editor.cjs' : 'test/support/runners/node.cjs',
  ];
  try {
    // Output goes to a file: a pipe would stay open for as long as any process that the suite left behind.
    const log = join(scratch.folder, 'output.log');
    const output = live ? 'inherit' : openSync(log, 'a');
    const suite = spawn(program, args, {
      cwd: root,
      env: { ...scratch.env, AGENT_CANVAS_TEST_SELECTION: JSON.stringify(selection) },
      stdio: ['ignore', output, output],
      timeout: SUITE_TIMEOUT_MS,
      killSignal: 'SIGKILL',
    });
    signal.addEventListener('abort', () => suite.kill('SIGKILL'));
    const [code, killedBy] = await once(suite, 'exit');

    const stats = join(scratch.folder, 'stats.json');
    const { passes = 0, failures = 0 } = existsSync(stats) ? JSON.parse(readFileSync(stats, 'utf8')) : {};
    const broke = failures === 0 && (code !== 0 || !existsSync(stats));
    return {
      passed: passes,
      failed: broke ? 1 : failures,
      output: `${live ? '' : readFileSync(log, 'utf8')}${broke ? `The ${name} suite broke off (${killedBy ?? `code ${code}`}).` : ''}`,
    };
  } finally {
    scratch.remove();
  }
}
