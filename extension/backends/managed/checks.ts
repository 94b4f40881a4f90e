import { execa } from 'execa';
import defaults from '../../../config/defaults.json';
import type { ManagedBackend } from './managed';
import { findUv } from './uv';

export interface Tool {
  path: string;
  version: string;
}

/** What the managed server would be installed and run with. It installs and starts nothing. */
export async function checkTools(managed: ManagedBackend): Promise<{ uv?: Tool; python?: Tool; isInstalled: boolean }> {
  const [{ home }, env, install] = await Promise.all([managed.shell(), managed.environment(), managed.install()]);
  const ask = async (program: string, ...args: string[]) => {
    const { failed, stdout } = await execa(program, args, { env, extendEnv: false, reject: false, stdin: 'ignore' });
    return failed ? undefined : stdout;
  };
  const tool = async (path?: string) => {
    const version = path && /\d\S*/.exec((await ask(path, '--version')) ?? '')?.[0];
    return path && version ? { path, version } : undefined;
  };
  const [uv, isInstalled] = await Promise.all([findUv(home, env), install.isComplete()]);
  // Where uv finds no Python, it downloads one when it installs the server.
  const python = isInstalled
    ? install.python
    : uv && (await ask(uv, 'python', 'find', '--no-project', defaults.python.version));
  return { uv: await tool(uv), python: await tool(python), isInstalled };
}
