import { mkdtempSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

/** A path that the test runner has put in the environment. */
export function runPath(name: 'ROOT' | 'RUN' | 'CACHE'): string {
  const path = process.env[`AGENT_CANVAS_TEST_${name}`];
  if (!path) throw new Error('Run tests with `npm test -- <file>`, which gives them a home of their own.');
  return path;
}

/** A new empty folder, removed when the run ends. */
export function scratchFolder(name = 'folder'): string {
  return mkdtempSync(join(runPath('RUN'), `${name}-`));
}

/** An `AGENT_CANVAS_HOME` as a new user has it, but for the downloads, which it shares. */
export function scratchHome(): string {
  const home = scratchFolder('home');
  symlinkSync(join(runPath('CACHE'), 'installs'), join(home, 'installs'), 'junction');
  return home;
}
