import * as l10n from '@vscode/l10n';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import defaults from '../../../config/defaults.json';
import { CanvasError } from '../../common/errors';
import { log } from '../../common/log';
import type { Work } from '../../common/work';

const LINES_IN_ERROR = 12;

export const ownUvFolder = (home: string) => join(home, 'installs', 'uv', defaults.uv.version);

/** The one that we fetched, if the user asked for it; otherwise their own. */
export async function findUv(home: string, env: Record<string, string>): Promise<string | undefined> {
  return (await which('uv', { path: [ownUvFolder(home), env.PATH].join(delimiter), nothrow: true })) ?? undefined;
}

export async function requireUv(home: string, env: Record<string, string>): Promise<string> {
  const uv = await findUv(home, env);
  if (uv) return uv;
  const message = l10n.t('The Agent Server is installed with uv, a Python package manager, which was not found.');
  throw new CanvasError('no-uv', message, { fix: { label: l10n.t('Download uv'), command: 'agentCanvas.installUv' } });
}

/** Reports each line that uv prints, and fails with the last ones. */
export async function runUv(
  uv: string,
  args: string[],
  place: { cwd: string; env: Record<string, string> },
  work: Work,
) {
  const subprocess = execa(uv, args, {
    cwd: place.cwd,
    env: { ...place.env, NO_COLOR: '1' },
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    reject: false,
    cancelSignal: work.signal,
    killDescendants: true,
  });
  for await (const line of subprocess.iterable({ from: 'all' })) {
    log.info(`uv: ${line}`);
    // Indented lines list packages, hundreds at once.
    if (/^\S/.test(line)) work.report?.(line);
  }
  const result = await subprocess;
  work.signal?.throwIfAborted();
  if (!result.failed) return;
  const output = result.all.split('\n').slice(-LINES_IN_ERROR).join('\n').trim() || (result.shortMessage ?? '');
  const fix = { label: l10n.t('Show Log'), command: 'agentCanvas.showLog' };
  throw new CanvasError('install-failed', l10n.t('The Agent Server could not be installed: {0}', output), { fix });
}
