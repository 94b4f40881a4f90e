import * as l10n from '@vscode/l10n';
import { openChannel, type Channel, type Remote } from '../../extension/protocol/channel';
import { frameChannel } from '../../extension/protocol/frame';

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

export const frame = connect(frameChannel, {});
