import { readFile, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { writeFile } from 'atomically';
import { execa } from 'execa';
import { hasCode } from './errors';
import { FORCE_REMOVE, NOT_FOUND, succeeded, type RunOptions, type RunResult, type Shell } from './shell';

const LARGEST_OUTPUT = 2 ** 30;

export class LocalShell implements Shell {
  readonly local = true;
  readonly path = path;

  constructor(
    readonly home = path.resolve(homedir(), process.env.AGENT_CANVAS_HOME?.replace(/^~[/\\]/, '') || '.agent-canvas'),
  ) {}

  async run([program = '', ...args]: readonly string[], options: RunOptions = {}): Promise<RunResult> {
    const result = await execa(program, args, {
      cwd: options.cwd,
      env: options.env,
      input: options.input ?? '',
      cancelSignal: options.signal,
      // What it started would hold its output open, and go on writing.
      killDescendants: options.signal !== undefined,
      encoding: 'buffer',
      stripFinalNewline: false,
      maxBuffer: LARGEST_OUTPUT,
      reject: false,
    });
    options.signal?.throwIfAborted();
    const bytes = (output: Uint8Array = new Uint8Array()) =>
      Buffer.from(output.buffer, output.byteOffset, output.length);
    return {
      code: result.exitCode ?? (result.code === 'ENOENT' ? NOT_FOUND : 1),
      stdout: bytes(result.stdout),
      stderr: bytes(result.stderr).toString() || (result.exitCode === undefined ? (result.shortMessage ?? '') : ''),
    };
  }

  async readFile(file: string): Promise<Buffer | undefined> {
    try {
      return await readFile(file);
    } catch (error) {
      if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
      throw error;
    }
  }

  writeFile(file: string, data: Uint8Array | string, mode?: number): Promise<void> {
    return writeFile(file, data, mode === undefined ? {} : { mode });
  }

  async remove(target: string): Promise<void> {
    try {
      // On Windows, a file stays busy for a moment after its program has ended.
      await rm(target, { recursive: true, force: true, maxRetries: 3 });
    } catch (error) {
      if (!hasCode(error, 'EACCES') || process.platform === 'win32') throw error;
      succeeded(await this.run(['sh', '-c', FORCE_REMOVE, 'sh', path.resolve(target)]));
    }
  }
}
