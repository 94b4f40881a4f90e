import * as l10n from '@vscode/l10n';
import { createInterface } from 'node:readline';
import { PassThrough, type Duplex } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import Docker from 'dockerode';
import { CanvasError, hasCode, messageOf } from '../../common/errors';
import { log } from '../../common/log';
import type { Work } from '../../common/work';
import { noEngine } from './endpoint';
import { settingsFix } from './settings';

const ANSWER_MS = 60_000;
const STOP_SECONDS = 3;
const LINES_IN_ERROR = 8;
const MEGABYTE = 1e6;

/** What decides how a container has to be asked for. */
export interface Traits {
  version: string;
  isPodman: boolean;
  isRootless: boolean;
  hasSelinux: boolean;
  cpus: number;
}

interface PullLine {
  id?: string;
  status?: string;
  error?: string;
  progressDetail?: { current?: number; total?: number };
}

/** Docker or Podman, through the API that both speak. Importing this file loads dockerode. */
export class Engine {
  private readonly docker: Docker;

  constructor(readonly socket: string) {
    this.docker = new Docker({ socketPath: socket, host: undefined, port: undefined, protocol: 'http' });
  }

  async traits(): Promise<Traits> {
    const [info, version] = await this.ask(Promise.all([this.docker.info(), this.docker.version()]));
    const has = (option: string) => String(info.SecurityOptions).includes(`name=${option}`);
    return {
      version: version.Version,
      isPodman: version.Components?.some(({ Name }) => Name.startsWith('Podman')) ?? false,
      isRootless: has('rootless'),
      hasSelinux: has('selinux'),
      cpus: info.NCPU,
    };
  }

  async ensureImage(image: string, { signal, report }: Work): Promise<void> {
    if (await this.ask(this.docker.getImage(image).inspect().catch(unless(404)))) return;
    report?.(l10n.t('Downloading {0}…', image));
    const layers = new Map<string | undefined, { current: number; total: number }>();
    const megabytes = (part: 'current' | 'total') =>
      Math.round([...layers.values()].reduce((sum, layer) => sum + layer[part], 0) / MEGABYTE);
    try {
      let shown = '';
      for await (const line of createInterface(await this.docker.pull(image, { abortSignal: signal }))) {
        const { id, status, error, progressDetail: { current = 0, total } = {} } = JSON.parse(line) as PullLine;
        if (error) throw new Error(error);
        if (status !== 'Downloading' || !total) continue;
        layers.set(id, { current, total });
        const message = l10n.t('Downloading {0}: {1} of {2} MB', image, megabytes('current'), megabytes('total'));
        if (message !== shown) report?.((shown = message));
      }
    } catch (error) {
      signal?.throwIfAborted();
      const message = l10n.t('The image {0} could not be downloaded: {1}', image, detailOf(error));
      throw new CanvasError('no-image', message, { fix: settingsFix() });
    }
    signal?.throwIfAborted();
  }

  /** Gives the container's id. */
  async run(spec: Docker.ContainerCreateOptions): Promise<string> {
    const container = await this.ask(this.docker.createContainer(spec));
    await this.ask(container.start());
    return container.id;
  }

  /** `undefined` unless it is running. */
  async running(id: string): Promise<Docker.ContainerInspectInfo | undefined> {
    const found = await this.ask(this.docker.getContainer(id).inspect().catch(unless(404)));
    return found?.State.Running ? found : undefined;
  }

  /** The labels of the containers that have this one, by id. */
  async labelled(label: string): Promise<Map<string, Record<string, string>>> {
    const found = await this.ask(this.docker.listContainers({ all: true, filters: { label: [label] } }));
    return new Map(found.map(({ Id, Labels }) => [Id, Labels]));
  }

  /** Ends every process in it, after a moment in which its server can save. */
  async remove(id: string): Promise<void> {
    const container = this.docker.getContainer(id);
    await container.stop({ t: STOP_SECONDS }).catch((error: unknown) => log.debug(`Could not stop ${id}`, error));
    await this.ask(container.remove({ force: true, v: true }).catch(unless(404, 409)));
  }

  async lastLines(id: string): Promise<string> {
    const output = await this.ask(
      this.docker.getContainer(id).logs({ stdout: true, stderr: true, tail: LINES_IN_ERROR }),
    );
    const [input, lines] = [new PassThrough(), new PassThrough()];
    this.docker.modem.demuxStream(input, lines, lines);
    input.on('end', () => lines.end()).end(output);
    return stripVTControlCharacters(Buffer.concat(await lines.toArray()).toString()).trim();
  }

  /** Starts a program inside. Without `Tty`, `output` is its standard output alone. */
  async exec(id: string, options: Pick<Docker.ExecCreateOptions, 'Cmd' | 'Env' | 'Tty' | 'WorkingDir'>) {
    const attached = { AttachStdin: true, AttachStdout: true, AttachStderr: true };
    const exec = await this.ask(this.docker.getContainer(id).exec({ ...attached, ...options }));
    const stream: Duplex = await this.ask(exec.start({ hijack: true, stdin: true, Tty: options.Tty }));
    stream.on('error', (error) => log.debug(`Lost a program in ${id}`, error));
    const output = new PassThrough();
    if (options.Tty) stream.pipe(output, { end: false });
    else this.docker.modem.demuxStream(stream, output, new PassThrough().resume());
    stream.on('end', () => stream.destroy()).on('close', () => output.end());
    // Podman answers a resize with 201, which dockerode takes for a failure.
    const resize = (columns: number, rows: number) => exec.resize({ w: columns, h: rows }).catch(unless(201));
    return { input: stream, output, resize };
  }

  async hasTerminal({ ExecIDs }: Docker.ContainerInspectInfo): Promise<boolean> {
    const inspect = (id: string) => this.docker.getExec(id).inspect().catch(unless(404));
    const programs = await this.ask(Promise.all((ExecIDs ?? []).map(inspect)));
    return programs.some((program) => program?.Running && program.ProcessConfig.tty);
  }

  private async ask<T>(call: Promise<T>): Promise<T> {
    const { promise: silence, reject } = Promise.withResolvers<never>();
    const timer = setTimeout(reject, ANSWER_MS, new Error(l10n.t('it gave no answer in time.')));
    try {
      return await Promise.race([call, silence]);
    } catch (error) {
      if (hasCode(error, 'EACCES')) {
        const message = l10n.t('You may not use {0}. Join the docker group, or use rootless Podman.', this.socket);
        throw new CanvasError('no-engine', message);
      }
      if (hasCode(error, 'ENOENT', 'ECONNREFUSED'))
        throw noEngine(l10n.t('No container engine answers at {0}.', this.socket));
      throw new CanvasError('engine', l10n.t('The container engine failed: {0}', detailOf(error)));
    } finally {
      clearTimeout(timer);
    }
  }
}

interface Refusal {
  statusCode?: number;
  json?: { message?: string };
}

const detailOf = (error: unknown) => (error as Refusal).json?.message ?? messageOf(error).trim();

const unless =
  (...statuses: number[]) =>
  (error: Refusal) =>
    statuses.includes(error.statusCode ?? 0) ? undefined : Promise.reject(error);
