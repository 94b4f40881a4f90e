import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import { openChannel, type Channel, type Remote } from '../../extension/protocol/channel';
import { frameChannel } from '../../extension/protocol/frame';
import { chime } from './chime';

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): unknown;
  setState(state: unknown): void;
};

/** Its state outlives the page, and a reload of the window. */
export const editor = acquireVsCodeApi();

const boot = JSON.parse(document.getElementById('boot')!.textContent) as {
  strings?: l10n.l10nJsonFormat;
  start: unknown;
};
if (boot.strings) l10n.config({ contents: boot.strings });

/** What the host passed to `Page.load`. */
export const start = boot.start;

/** Opens this page's end of a channel. Call it once for each, at the top of a module. */
export function connect<Host extends object, View extends object>(
  channel: Channel<Host, View>,
  view: View,
): Remote<Host> {
  const port = {
    post: (message: unknown) => editor.postMessage(message),
    listen: (receive: (message: unknown) => void) => window.addEventListener('message', (event) => receive(event.data)),
  };
  return openChannel<Host>(channel.name, view, port, (error) => ({ message: String(error) }));
}

export const frame = connect(frameChannel, { chime });

/** A part of the state that outlives the page. */
export const kept = {
  get: (name: string) => (editor.getState() as Record<string, unknown> | undefined)?.[name],
  set: (name: string, value: unknown) => editor.setState({ ...(editor.getState() as object), [name]: value }),
};

/** `useState` for what the user has typed, since a hidden page is destroyed. */
export function useKept<T>(name: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(() => (kept.get(name) as T | undefined) ?? initial);
  return [
    value,
    (next) => {
      kept.set(name, next);
      setValue(next);
    },
  ];
}
