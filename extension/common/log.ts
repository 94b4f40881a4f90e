import { messageOf } from './errors';
import { mask } from './mask';

export type LogSink = Record<'debug' | 'info' | 'warn' | 'error', (line: string) => void>;

let sink: LogSink | undefined;

/** Lines go nowhere until the process says where. */
export function logTo(destination: LogSink | undefined): void {
  sink = destination;
}

const writer = (level: keyof LogSink) => (message: string, cause?: unknown) =>
  sink?.[level](cause === undefined ? mask(message) : `${mask(message)}: ${messageOf(cause)}`);

export const log = { debug: writer('debug'), info: writer('info'), warn: writer('warn'), error: writer('error') };

/** Lets work run on with nobody waiting for it, and logs its failure. */
export function inBackground(what: string, work: PromiseLike<unknown>): void {
  work.then(undefined, (error: unknown) => log.warn(`${what} failed`, error));
}
