import { json } from 'node:stream/consumers';
import type { Launch } from '../../backends/managed/control';
import { layoutOf } from '../../backends/managed/layout';
import { log, logTo } from '../../common/log';
import { hideSecret } from '../../common/mask';
import { standForElection } from './election';
import { logFile } from './log-file';
import { Supervisor } from './supervisor';

async function main(): Promise<void> {
  // Inherited, it would turn every Electron program that an agent starts into a bare Node.
  delete process.env.ELECTRON_RUN_AS_NODE;
  const launch = (await json(process.stdin)) as Launch;
  hideSecret(launch.encryptionKey);
  logTo(logFile(layoutOf(launch.home).log));

  const supervisor = new Supervisor(launch);
  const isElected = await standForElection(launch.home, (listener, token) => {
    listener.on('connection', (window) => supervisor.admit(window, token));
  });
  if (!isElected) return;
  // Every running agent would end with this process.
  process.on('uncaughtException', (error) => log.error('The supervisor met an error', error));

  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => void supervisor.end(false));
  supervisor.start();
  // The window that waits for this line may have closed meanwhile.
  process.stdout.on('error', () => undefined).write('listening\n');
}

void main();
