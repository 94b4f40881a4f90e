import * as l10n from '@vscode/l10n';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, open } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { CanvasError } from '../../common/errors';
import { Emitter, until } from '../../common/events';
import type { Disposable } from '../../common/lifetime';
import { dialSupervisor, onMessage, send, type FromSupervisor, type FromWindow, type Launch } from './control';
import { layoutOf } from './layout';

/** It mostly sleeps, so a small young generation saves memory and costs nothing. */
const NODE_FLAGS = ['--max-semi-space-size=1', '--disable-warning=ExperimentalWarning'];

/** A window's line to the supervisor. While it is open, the supervisor stays. */
export class SupervisorLink implements Disposable {
  status?: Extract<FromSupervisor, { type: 'status' }>;
  ending?: { replace: boolean };
  isClosed = false;
  private readonly changed = new Emitter();
  readonly onDidChange = this.changed.event;
  private readonly conversationChanged = new Emitter<string>();
  readonly onDidChangeConversation = this.conversationChanged.event;

  /** Resolves with the first status, or with nothing when no supervisor lives. */
  static async find(home: string): Promise<SupervisorLink | undefined> {
    const socket = await dialSupervisor(home);
    if (!socket) return undefined;
    const link = new SupervisorLink(socket);
    await link.until(() => link.status !== undefined);
    return link.isClosed ? undefined : link;
  }

  private constructor(private readonly socket: Socket) {
    onMessage<FromSupervisor>(socket, (message) => {
      if (message.type === 'changed') return message.conversations.forEach((id) => this.conversationChanged.fire(id));
      if (message.type === 'status') this.status = message;
      if (message.type === 'ending') this.ending = message;
      this.changed.fire();
    });
    socket.on('close', () => {
      this.isClosed = true;
      this.changed.fire();
    });
  }

  send(message: FromWindow): void {
    send(this.socket, message);
  }

  /** Also resolves when the link closes. */
  async until(isMet: () => boolean, signal?: AbortSignal): Promise<void> {
    const wake = () => this.changed.fire();
    signal?.addEventListener('abort', wake);
    await until(this.onDidChange, () => this.isClosed || signal?.aborted === true || isMet());
    signal?.removeEventListener('abort', wake);
    signal?.throwIfAborted();
  }

  /** Resolves once the supervisor and its servers are gone. */
  end(replace: boolean): Promise<void> {
    this.send({ type: 'end', replace });
    return this.until(() => false);
  }

  dispose(): void {
    this.socket.destroy();
  }
}

export const serverFailure = (message: string) =>
  new CanvasError('server-failed', message, {
    fix: { label: l10n.t('Show Server Log'), command: 'agentCanvas.showServerLog' },
  });

/** Resolves once a supervisor listens: this one, or another window's that was quicker. */
export async function spawnSupervisor(program: string, launch: Launch, env: Record<string, string>): Promise<void> {
  const layout = layoutOf(launch.home);
  await mkdir(layout.logs, { recursive: true, mode: 0o700 });
  const logFile = await open(layout.log, 'a', 0o600);
  try {
    const child = spawn(process.execPath, [...NODE_FLAGS, program], {
      cwd: launch.home,
      env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['pipe', 'pipe', logFile.fd],
      detached: true,
      windowsHide: true,
    });
    child.unref();
    // One that dies before reading is reported by the caller, who finds no supervisor.
    child.stdin?.on('error', () => undefined).end(JSON.stringify(launch));
    await Promise.race([once(child, 'close'), child.stdout && once(child.stdout, 'data')]);
    child.stdout?.destroy();
  } finally {
    await logFile.close();
  }
}
