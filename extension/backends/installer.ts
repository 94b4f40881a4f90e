import * as l10n from '@vscode/l10n';
import { execa } from 'execa';
import { CanvasError } from '../common/errors';
import { log } from '../common/log';
import type { Work } from '../common/work';

const LINES_IN_ERROR = 12;

/** Reports each line that the program prints, and fails with the last ones. */
export async function runInstaller(
  [program = '', ...args]: string[],
  place: { cwd?: string; env: Record<string, string> },
  work: Work,
): Promise<void> {
  const subprocess = execa(program, args, {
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
    log.info(`Install: ${line}`);
    // Indented lines list packages, hundreds at once.
    if (/^\S/.test(line) && !line.startsWith('Activate with')) work.report?.(line);
  }
  const result = await subprocess;
  work.signal?.throwIfAborted();
  if (!result.failed) return;
  const output = result.all.split('\n').slice(-LINES_IN_ERROR).join('\n').trim() || (result.shortMessage ?? '');
  const fix = { label: l10n.t('Show Log'), command: 'agentCanvas.showLog' };
  throw new CanvasError('install-failed', l10n.t('The Agent Server could not be installed: {0}', output), { fix });
}
