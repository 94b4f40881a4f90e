import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ContainerFiles } from '../../backends/containers/files';
import { layoutOf } from '../../backends/managed/layout';
import { LocalShell } from '../../common/local-shell';
import { log, logTo } from '../../common/log';
import { logFile } from '../supervisor/log-file';
import { Warden } from './warden';

// Usage: warden ID CONTAINER. It lives as long as that container does, with or without a window.
const [id = '', container = ''] = process.argv.slice(2);
const shell = new LocalShell();
const { logs } = layoutOf(shell.home);
mkdirSync(logs, { recursive: true, mode: 0o700 });
logTo(logFile(join(logs, 'containers.log')));

// What comes out of a bridge is the agent's to choose, and must not be able to end its warden.
process.on('uncaughtException', (error) => log.warn(`The warden of ${id} met an error`, error));

void new Warden(new ContainerFiles(shell, id), container)
  .watch()
  .catch((error: unknown) => log.error(`The warden of ${id} failed`, error))
  .then(() => process.exit());
