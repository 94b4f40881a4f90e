import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { layoutOf } from '../../backends/managed/layout';
import type { Address } from '../../backends/server/address';
import type { Disposable } from '../../common/lifetime';
import { log } from '../../common/log';

/** Has the runner look after running turns in place of a window, until they end or it is disposed. */
export function startSitter(home: string, server: Address): Disposable & { ended: Promise<unknown> } {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1', AGENT_CANVAS_HOME: home };
  const child = spawn(process.execPath, [layoutOf(home).script('runner.js'), 'sit'], { env, windowsHide: true });
  child.stdin.on('error', () => undefined).write(`${JSON.stringify(server)}\n`);
  for (const input of [child.stdout, child.stderr])
    createInterface({ input }).on('line', (line) => log.debug(`[sitter] ${line}`));
  const ended = new Promise((resolve) => child.on('error', resolve).on('exit', resolve));
  return { ended, dispose: () => child.stdin.end() };
}
