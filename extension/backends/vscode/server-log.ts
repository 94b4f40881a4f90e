import * as l10n from '@vscode/l10n';
import { createReadStream, unwatchFile, watchFile } from 'node:fs';
import { stat } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import * as vscode from 'vscode';
import { coalesce } from '../../common/coalesce';
import type { Disposable } from '../../common/lifetime';
import { log } from '../../common/log';
import { mask } from '../../common/mask';

const FIRST_BYTES = 200_000;
const POLL_MS = 500;

/** The supervisor's log file as an output channel. It costs nothing until it is first shown. */
export class ServerLog implements Disposable {
  private channel?: vscode.OutputChannel;
  private position?: number;

  constructor(private readonly path: string) {}

  show(): void {
    if (!this.channel) {
      this.channel = vscode.window.createOutputChannel(l10n.t('Agent Canvas Server'), 'log');
      watchFile(this.path, { interval: POLL_MS, persistent: false }, this.catchUp);
      void this.catchUp();
    }
    this.channel.show();
  }

  dispose(): void {
    unwatchFile(this.path, this.catchUp);
    this.channel?.dispose();
  }

  private readonly catchUp = coalesce('Reading the server’s log', () =>
    this.readNew().catch((error: unknown) => log.debug('No server log', error)),
  );

  private async readNew(): Promise<void> {
    const { size } = await stat(this.path);
    const known = this.position ?? Math.max(0, size - FIRST_BYTES);
    // A file that has shrunk was rotated.
    const start = known > size ? 0 : known;
    this.position = size;
    if (start < size) this.channel?.append(mask(await text(createReadStream(this.path, { start, end: size - 1 }))));
  }
}
