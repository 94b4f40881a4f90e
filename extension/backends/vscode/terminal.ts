import * as l10n from '@vscode/l10n';
import { createInterface, type Interface } from 'node:readline';
import { PassThrough, Writable } from 'node:stream';
import * as vscode from 'vscode';
import { isCancellation, messageOf } from '../../common/errors';
import type { Backend } from '../backend';
import { ContainerBackend } from '../containers/container-backend';
import { CommandRunner } from '../remote/command-runner';
import { ContainerTerminal } from './container-terminal';

/** Shows a terminal in a folder of the backend: a real shell where there is a way to one, else a command runner. */
export async function openTerminal(backend: Backend, directory: string, name: string): Promise<vscode.Terminal> {
  const terminal = vscode.window.createTerminal({ name, ...(await wayInto(backend, directory)) });
  terminal.show();
  return terminal;
}

async function wayInto(backend: Backend, directory: string) {
  const iconPath = new vscode.ThemeIcon('remote');
  if (backend instanceof ContainerBackend) return { iconPath, pty: new ContainerTerminal(backend, directory) };
  const [shellPath, ...shellArgs] = backend.terminalCommand?.(directory) ?? [];
  if (shellPath) return { iconPath, shellPath, shellArgs };
  return (await backend.shell()).local ? { cwd: directory } : { iconPath, pty: new RunnerTerminal(backend, directory) };
}

const CTRL_C = '\x03';
const dim = (text: string) => `\x1b[2m${text}\x1b[0m\n`;

/** Node's own line editor, which brings history and the usual keys, in front of a `CommandRunner`. */
class RunnerTerminal implements vscode.Pseudoterminal {
  private readonly written = new vscode.EventEmitter<string>();
  readonly onDidWrite = this.written.event;
  private readonly closed = new vscode.EventEmitter<void>();
  readonly onDidClose = this.closed.event;
  private readonly keys = new PassThrough();
  private readonly screen: Writable & { columns?: number };
  private readonly editor: Interface;
  private readonly runner: CommandRunner;
  private running?: AbortController;
  private typedAhead = '';
  private isPrompting = false;
  private isAtLineStart = true;

  constructor(
    private readonly backend: Backend,
    directory: string,
  ) {
    this.runner = new CommandRunner(() => backend.shell(), directory);
    this.screen = new Writable({
      write: (chunk: Buffer, _, done) => {
        this.print(chunk.toString());
        done();
      },
    });
    this.editor = createInterface({ input: this.keys, output: this.screen, terminal: true });
    this.editor.on('SIGINT', () => this.clearLine());
    // Left to itself, the line editor would suspend the extension host.
    this.editor.on('SIGTSTP', () => undefined);
  }

  open(dimensions?: vscode.TerminalDimensions): void {
    this.screen.columns = dimensions?.columns;
    this.print(
      dim(l10n.t('Commands run on {0}, one at a time, and cannot ask for input. Ctrl+C stops one.', this.backend.name)),
    );
    void this.serve().finally(() => this.closed.fire());
  }

  setDimensions({ columns }: vscode.TerminalDimensions): void {
    this.screen.columns = columns;
  }

  handleInput(data: string): void {
    if (this.running && data.includes(CTRL_C)) {
      this.typedAhead = '';
      return this.running.abort();
    }
    this.typedAhead += data;
    this.feed();
  }

  close(): void {
    this.running?.abort();
    this.editor.close();
  }

  /** Gives the editor one line at most, so that each line of a paste appears at its own prompt. */
  private feed(): void {
    if (!this.isPrompting) return;
    const [all = '', text = '', end] = /^([^\r\n]*)(\r\n?|\n)?/.exec(this.typedAhead) ?? [];
    this.typedAhead = this.typedAhead.slice(all.length);
    this.isPrompting = !end;
    this.keys.write(end ? `${text}\r` : text);
  }

  private async serve(): Promise<void> {
    let isOpen = true;
    this.editor.on('close', () => (isOpen = false));
    this.prompt();
    for await (const line of this.editor) {
      if (!isOpen || line.trim() === 'exit') break;
      if (line.trim()) await this.run(line);
      if (isOpen) this.prompt();
    }
  }

  private async run(line: string): Promise<void> {
    this.running = new AbortController();
    const remark = await this.runner
      .run(line, (text) => this.print(text), this.running.signal)
      .then(
        (code) => (code === 0 ? '' : l10n.t('Exit code {0}', code)),
        (error: unknown) => (isCancellation(error) ? l10n.t('Stopped') : messageOf(error)),
      );
    this.running = undefined;
    if (!this.isAtLineStart) this.print('\n');
    if (remark) this.print(dim(remark));
  }

  private clearLine(): void {
    this.editor.write(null, { ctrl: true, name: 'e' });
    this.editor.write(null, { ctrl: true, name: 'u' });
  }

  private prompt(): void {
    this.editor.setPrompt(`\x1b[1m${this.backend.name}\x1b[0m:${this.runner.directory}$ `);
    this.editor.prompt();
    this.isPrompting = true;
    this.feed();
  }

  private print(text: string): void {
    if (!text) return;
    this.isAtLineStart = text.endsWith('\n');
    this.written.fire(text.replaceAll(/\r?\n/g, '\r\n'));
  }
}
