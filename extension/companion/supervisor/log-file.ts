import { appendFileSync, copyFileSync, statSync, truncateSync } from 'node:fs';
import defaults from '../../../config/defaults.json';
import type { LogSink } from '../../common/log';

/** Appends to a file, and keeps one older file of the same size. Truncating lets readers keep it open. */
export function logFile(path: string): LogSink {
  let size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  const write = (line: string) => {
    try {
      if (size > defaults.limits.serverLogBytes) {
        copyFileSync(path, `${path}.1`);
        truncateSync(path);
        size = 0;
      }
      appendFileSync(path, `${line}\n`, { mode: 0o600 });
      size += Buffer.byteLength(line) + 1;
    } catch {
      // A full disk must not take the server down, and there is nowhere left to say so.
      size = 0;
    }
  };
  const stamped = (line: string) => write(`${new Date().toISOString()} ${line}`);
  return { debug: write, info: stamped, warn: stamped, error: stamped };
}
