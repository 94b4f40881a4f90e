import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { messageOf } from '../../common/errors';
import { inBackground } from '../../common/log';
import type { ContainerBackend } from '../containers/container-backend';

type Session = Awaited<ReturnType<ContainerBackend['terminal']>>;

/** Joins the editor's terminal to a shell in a container, which is started if it is stopped. */
export class ContainerTerminal implements vscode.Pseudoterminal {
  private readonly written = new vscode.EventEmitter<string>();
  readonly onDidWrite = this.written.event;
  private readonly closed = new vscode.EventEmitter<void>();
  readonly onDidClose = this.closed.event;
  private session?: Promise<Session | undefined>;

  constructor(
    private readonly backend: ContainerBackend,
    private readonly directory: string,
  ) {}

  open(dimensions?: vscode.TerminalDimensions): void {
    if (!this.backend.server) this.written.fire(`\x1b[2m${l10n.t('Starting the container…')}\x1b[0m\r\n`);
    // After a failure the terminal stays open, so that the reason can be read.
    this.session = this.start().catch((error: unknown) => {
      this.written.fire(`${messageOf(error).replaceAll('\n', '\r\n')}\r\n`);
      return undefined;
    });
    if (dimensions) this.setDimensions(dimensions);
  }

  setDimensions({ columns, rows }: vscode.TerminalDimensions): void {
    this.use((session) => session.resize(columns, rows));
  }

  handleInput(data: string): void {
    this.use(({ input }) => input.write(data));
  }

  close(): void {
    this.use((session) => session.hangUp());
  }

  private async start(): Promise<Session> {
    const session = await this.backend.terminal(this.directory);
    session.output
      .setEncoding('utf8')
      .on('data', (text: string) => this.written.fire(text))
      .on('end', () => this.closed.fire());
    return session;
  }

  private use(action: (session: Session) => unknown): void {
    if (this.session)
      inBackground(
        'The container’s terminal',
        this.session.then((session) => session && action(session)),
      );
  }
}
