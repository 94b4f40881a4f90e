import { createBirpc, type BirpcReturn } from 'birpc';
import type { Problem } from './problem';

/** The calls that one part of a page and its host side make on each other. A webview carries any number of channels. */
export interface Channel<Host, View> {
  readonly name: string;
  /** Never set: it only carries the types. */
  readonly ends?: [Host, View];
}

export interface Port {
  post(message: unknown): void;
  listen(receive: (message: unknown) => void): void;
}

export type Remote<Functions extends object> = BirpcReturn<Functions, object>;

interface Packet {
  channel: string;
  /** `a` holds the arguments, and `e` the failure. */
  call: { a?: unknown[]; e?: unknown };
}

/** One end of a channel. A call that fails on the other end rejects with an `Error` that is also a `Problem`. */
export function openChannel<Theirs extends object>(
  name: string,
  ours: object,
  port: Port,
  describe: (error: unknown) => Problem,
): Remote<Theirs> {
  return createBirpc<Theirs, object>(ours, {
    // An answer may wait for the user, or for an install.
    timeout: -1,
    post: (call: Packet['call']) =>
      port.post({ channel: name, call: call.e ? { ...call, e: describe(call.e) } : call }),
    on: (receive) =>
      port.listen((message) => {
        const { channel, call } = message as Packet;
        if (channel !== name) return;
        // JSON turns an argument that was left out into null.
        const a = call.a?.map((argument) => argument ?? undefined);
        receive({ ...call, a, e: call.e && Object.assign(new Error(), call.e) });
      }),
  });
}
