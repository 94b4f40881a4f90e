import type { ConversationInfo } from '@openhands/typescript-client';
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { utimes } from 'node:fs/promises';
import { hasCode } from '../../common/errors';
import type { Shell } from '../../common/shell';
import type { Work } from '../../common/work';
import type { Server } from '../backend';
import { BareBackend } from '../bare-backend';
import { Companions, noNode, type CompanionName } from '../companions';
import type { Connection } from '../server/connection';
import type { Engine } from './engine';
import { identityOf, type ContainerFiles, type ContainerRecord, type Run } from './files';
import { removedContainer, SandboxShell } from './sandbox-shell';
import type { ContainerSettings } from './settings';

/** What all containers of a window share. */
export interface Harbour {
  /** By default the one that new containers go to. */
  engine(socket?: string): Promise<Engine>;
  settings(): Promise<ContainerSettings>;
  /** Puts our programs in place on this machine, and gives the warden's path. */
  copyCompanions(): Promise<string>;
  /** Makes a checkout's folder again, if it was archived or has gone. */
  restore?: (checkout: string) => Promise<void>;
}

/** The container is lent this machine's copies, so there is nothing to copy. */
class LentCompanions extends Companions {
  override async command(shell: Shell, name: CompanionName): Promise<string[]> {
    if ((await shell.run(['node', '--version'])).code !== 0) throw noNode();
    return super.command(shell, name);
  }
}

/** A server in a container of ours. Stopping removes the container; all that matters is in its folders. */
export class ContainerBackend extends BareBackend {
  readonly id: string;
  private run?: Run;

  constructor(
    private readonly files: ContainerFiles,
    public record: ContainerRecord,
    private readonly harbour: Harbour,
  ) {
    super();
    this.id = files.id;
  }

  get name(): string {
    return this.record.name;
  }

  get kind(): ContainerRecord['kind'] {
    return this.record.kind;
  }

  get conversations(): ConversationInfo[] | undefined {
    return this.kind === 'container' ? this.record.conversations : undefined;
  }

  /** The folder of this machine that it works in. */
  get folder(): string {
    return this.record.mounts[0]!.path;
  }

  /** Also tells the warden that the container is wanted, so that it is not stopped under the call that follows. */
  override async connect(work?: Work): Promise<Server> {
    const { server, run } = this;
    if (!server) return super.connect(work);
    const isCurrent =
      (await this.touch()) && isProcess(run?.warden) && run?.mounted === (await identityOf(this.record));
    if (!isCurrent && this.server === server) this.enter({ name: 'stopped' });
    return super.connect(work);
  }

  /** A clone is reviewed from this machine, running or not. A projects folder has the agent's own `.git`, so never. */
  override async shell(): Promise<Shell> {
    return this.kind === 'container' ? this.files.shell : super.shell();
  }

  /** A shell with a real TTY. The container does not count as idle while one is open. */
  async terminal(directory: string) {
    const { shell } = await this.connect();
    const { socket, container } = this.run!;
    const engine = await this.harbour.engine(socket);
    const pidFile = `/tmp/terminal-${randomUUID()}`;
    const Cmd = ['sh', '-c', 'echo $$ > "$0"; exec "$(command -v bash || echo sh)"', pidFile];
    const session = await engine.exec(container, {
      Cmd,
      Tty: true,
      WorkingDir: directory,
      Env: ['TERM=xterm-256color'],
    });
    // An engine lets a program run on after its client has left.
    const hangUp = async () => {
      if (session.input.destroyed) return;
      await shell.run(['sh', '-c', 'kill -HUP "$(cat "$0")"; rm "$0"', pidFile]).finally(() => session.input.destroy());
    };
    return { ...session, hangUp };
  }

  /** Notes a new conversation, so that every window can list it while nothing runs. */
  async enrol(info: ConversationInfo): Promise<void> {
    this.record = await this.files.record.update((record) => {
      if (!record) throw removedContainer();
      return { ...record, conversations: [...record.conversations, info] };
    });
  }

  async strike(conversation: string): Promise<void> {
    this.record = await this.files.record.update((record = this.record) => ({
      ...record,
      conversations: record.conversations.filter(({ id }) => id !== conversation),
    }));
  }

  /** Takes in what another process did: it may have changed the record, or started or stopped the container. */
  async follow(record: ContainerRecord): Promise<void> {
    const isNews = record.conversations.length !== this.record.conversations.length;
    this.record = record;
    if (isNews) this.changed.fire();
    if (this.connecting.isRunning) return;
    const { server } = this;
    const run = await this.files.run.read();
    if (this.server !== server || (server && run?.container === this.run?.container)) return;
    if (server) this.enter({ name: 'stopped' });
    if (run && (await this.isAlive(run))) await this.connect();
  }

  /** Ends every process in it. */
  async stop(): Promise<void> {
    await this.connecting.cancel();
    await this.files.exclusively(() => this.halt());
  }

  /** Also deletes its conversations and their history. Mounted folders stay. */
  async remove(): Promise<void> {
    const { files } = this;
    await this.connecting.cancel();
    await files.exclusively(async () => {
      await this.halt();
      await files.shell.remove(files.record.path);
      await files.shell.remove(files.folder);
    });
  }

  protected async open(work: Required<Work>): Promise<Connection> {
    const { files } = this;
    const run = await files.exclusively(() => this.ensureRunning(work), work.signal);
    const { Connection } = await import('../server/connection');
    const lost = () => this.lose(connection);
    const connection: Connection = await Connection.open({
      name: this.name,
      address: { url: run.url, key: run.key },
      companions: new LentCompanions(),
      shell: (client) => new SandboxShell(client, files),
      onKeyRefused: lost,
    });
    this.run = run;
    // A server that is only slow, as under its CPU limit, is not given up.
    const retry = async () => {
      if (!(await this.isAlive(run).catch(() => false))) lost();
      else if (this.server === connection) this.poll(connection, retry);
    };
    this.poll(connection, retry);
    return connection;
  }

  private async ensureRunning(work: Required<Work>): Promise<Run> {
    const { files, harbour } = this;
    const [record, found] = await Promise.all([files.record.read(), files.run.read()]);
    if (!record) throw removedContainer();
    const program = await harbour.copyCompanions();
    let run = found && (await this.isAlive(found)) ? found : undefined;
    if (run && run.mounted !== (await identityOf(record))) run = undefined;
    if (!run) {
      await files.shell.remove(files.run.path);
      if (record.kind === 'container') await harbour.restore?.(this.id);
      const [{ launch }, engine, settings] = await Promise.all([
        import('./launch'),
        harbour.engine(),
        harbour.settings(),
      ]);
      run = await launch(engine, { files, record, settings }, work);
    }
    if (isProcess(run.warden)) return run;
    run.warden = await this.spawnWarden(program, run);
    await files.run.write(run);
    return run;
  }

  private async spawnWarden(program: string, { container }: Run): Promise<number | undefined> {
    const { home } = this.files.shell;
    const child = spawn(process.execPath, [program, this.id, container], {
      cwd: home,
      env: { AGENT_CANVAS_HOME: home, ELECTRON_RUN_AS_NODE: '1' },
      stdio: 'ignore',
      detached: true,
    });
    child.unref();
    await once(child, 'spawn');
    return child.pid;
  }

  private async halt(): Promise<void> {
    const { files } = this;
    const run = await files.run.read();
    this.enter({ name: 'stopped' });
    if (!run) return;
    await files.shell.remove(files.run.path);
    // With its engine gone, so is the container.
    await (await this.harbour.engine(run.socket)).remove(run.container).catch(unlessEngineIsGone);
  }

  /** Only then is its port known to be its own, and safe to send the key to. */
  private async isAlive({ socket, container }: Run): Promise<boolean> {
    return Boolean(await (await this.harbour.engine(socket)).running(container).catch(unlessEngineIsGone));
  }

  private touch(): Promise<boolean> {
    const now = new Date();
    return utimes(this.files.run.path, now, now).then(
      () => true,
      () => false,
    );
  }
}

function unlessEngineIsGone(error: unknown): void {
  if (!hasCode(error, 'no-engine')) throw error;
}

function isProcess(pid?: number): boolean {
  try {
    return pid !== undefined && process.kill(pid, 0);
  } catch {
    return false;
  }
}
