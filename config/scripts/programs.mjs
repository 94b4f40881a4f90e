import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { root } from './places.mjs';

// The bootstrap runs on Node 20 before any package is installed, so this file uses Node alone.

/** npm and VS Code's `code` are batch files on Windows, which only a shell can start. */
const needsShell = (program) => process.platform === 'win32' && ['npm', 'code'].includes(program);

const prepare = (program, args, options) =>
  needsShell(program)
    ? [[program, ...args.map((arg) => `"${arg}"`)].join(' '), [], { cwd: root, shell: true, ...options }]
    : [program, args, { cwd: root, ...options }];

/** What a program prints, or `undefined` when it is missing or fails. */
export function outputOf(program, ...args) {
  const { status, stdout } = spawnSync(...prepare(program, args, { encoding: 'utf8' }));
  return status === 0 ? stdout.trim() : undefined;
}

/** Runs a program on this terminal and gives its exit code. It gets the signals that would end this process. */
export async function exitCodeOf(program, args, options) {
  const child = spawn(...prepare(program, args, { stdio: 'inherit', ...options }));
  const forward = (signal) => child.kill(signal);
  process.on('SIGINT', forward).on('SIGTERM', forward);
  try {
    const [code] = await once(child, 'exit');
    return code ?? 1;
  } finally {
    process.off('SIGINT', forward).off('SIGTERM', forward);
  }
}

/** Like `exitCodeOf`, but a failure ends this process. */
export async function run(program, args, options) {
  const code = await exitCodeOf(program, args, options);
  if (code !== 0) fail(`${[program, ...args].join(' ')} ended with code ${code}.`);
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}
