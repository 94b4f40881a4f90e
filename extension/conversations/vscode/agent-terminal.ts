import { stripVTControlCharacters } from 'node:util';
import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { coalesce } from '../../common/coalesce';
import { Lifetime } from '../../common/lifetime';
import type { Row } from '../../protocol/rows';
import type { Conversation } from '../conversation';

/** How many of the latest rows are replayed when the terminal opens. */
const BACKLOG = 500;
const ESCAPE = '\u001b';

/** Keeps colours. Other control sequences could rewrite what is shown, set the title, or write to the clipboard. */
const harmless = (text: string) =>
  text
    .split(new RegExp(`(${ESCAPE}\\[[\\d;]*m)`))
    .map((part, index) => (index % 2 ? part : stripVTControlCharacters(part).replaceAll(/(?![\t\n])\p{Cc}/gu, '')))
    .join('')
    .replaceAll('\n', '\r\n');

/** A read-only terminal that mirrors an agent's commands and their output. */
class Mirror implements vscode.Pseudoterminal {
  private readonly output = new vscode.EventEmitter<string>();
  readonly onDidWrite = this.output.event;
  private readonly lifetime = new Lifetime(this.output);
  /** By row, the output written so far; `null` once the command has ended. */
  private readonly written = new Map<string, string | null>();

  constructor(private readonly conversation: Conversation) {}

  open(): void {
    const { conversation, lifetime } = this;
    this.dim(l10n.t('Read-only: the commands that the agent runs in {0}', conversation.summary.directory));
    lifetime.add(conversation.follow());
    lifetime.add(
      conversation.onDidChangeRows((change) => {
        if (change.kind === 'put') this.print(change.row);
        if (change.kind === 'reset') void this.replay();
      }),
    );
    void this.replay();
  }

  close(): void {
    this.lifetime.dispose();
  }

  private readonly replay = coalesce('Replaying commands', async () => {
    for (const row of (await this.conversation.rows(undefined, BACKLOG)).rows) this.print(row);
  });

  private print(row: Row): void {
    if (row.kind !== 'tool' || row.tool !== 'command') return;
    const before = this.written.get(row.id);
    // Some agents name the command only when it ends.
    if (before === null || (row.state === 'running' && !row.input)) return;
    if (before === undefined) this.output.fire(`\r\n${ESCAPE}[1m$ ${harmless(row.input ?? row.title)}${ESCAPE}[0m\r\n`);
    const output = row.output ?? '';
    const added = before && output.startsWith(before) ? output.slice(before.length) : output;
    const ended = row.state !== 'running';
    this.output.fire(harmless(ended && output && !output.endsWith('\n') ? `${added}\n` : added));
    this.written.set(row.id, ended ? null : output);
    if (row.state === 'denied') this.dim(l10n.t('Denied'));
    if (row.state === 'interrupted') this.dim(l10n.t('Interrupted'));
    if (row.state === 'failed' && row.exitCode) this.dim(l10n.t('Exit code {0}', row.exitCode));
  }

  private dim(text: string): void {
    this.output.fire(`${ESCAPE}[0;2m${harmless(text)}${ESCAPE}[0m\r\n`);
  }
}

const terminals = new WeakMap<Conversation, vscode.Terminal>();

export function showAgentTerminal(conversation: Conversation): void {
  let terminal = terminals.get(conversation);
  if (!terminal || terminal.exitStatus) {
    const name = l10n.t('Agent: {0}', conversation.summary.title);
    terminal = vscode.window.createTerminal({
      name,
      pty: new Mirror(conversation),
      iconPath: new vscode.ThemeIcon('eye'),
      isTransient: true,
    });
    terminals.set(conversation, terminal);
  }
  terminal.show(true);
}
