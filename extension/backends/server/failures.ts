import * as l10n from '@vscode/l10n';
import { isHttpError } from '@openhands/typescript-client/client/http-client';
import { CanvasError, isCancellation, messageOf } from '../../common/errors';

const LONGEST_DETAIL = 1000;

/** Says what a failed call means. The body is left out, since a validation error echoes the request with its keys. */
export function explain(error: unknown, backend: string): unknown {
  if (error instanceof CanvasError || isCancellation(error)) return error;
  if (!isHttpError(error)) {
    // Only a failure of the transport has a cause, or is a time-out.
    const isTransport = error instanceof Error && (error.cause !== undefined || error.name === 'TimeoutError');
    if (!isTransport) return new CanvasError('bad-request', messageOf(error));
    return new CanvasError('unreachable', l10n.t('{0} cannot be reached: {1}', backend, rootCause(error)));
  }
  const detail = messageOf(error.detail ?? error.statusText).slice(0, LONGEST_DETAIL);
  const message = l10n.t('{0} answered with status {1}: {2}', backend, error.status, detail);
  return new CanvasError(`http-${error.status}`, message, { cause: error });
}

/** `fetch` reports everything as "fetch failed", and keeps the reason further down. */
function rootCause(error: unknown): string {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : messageOf(error);
}

/** The same client, with the failure of each of its calls and of its parts' calls passed through `translate`. */
export function guarded<T extends object>(client: T, translate: (error: unknown) => unknown): T {
  return new Proxy(client, {
    get(target, name) {
      const member: unknown = Reflect.get(target, name);
      if (typeof member === 'object' && member !== null) return guarded(member, translate);
      if (typeof member !== 'function') return member;
      return (...args: unknown[]) => {
        const result: unknown = member.apply(target, args);
        return result instanceof Promise ? result.catch((error: unknown) => Promise.reject(translate(error))) : result;
      };
    },
  });
}
