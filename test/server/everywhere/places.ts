import { execa } from 'execa';
import type { Backend } from '../../../extension/backends/backend';
import { createBackends } from '../../../extension/backends/create';
import { CommandRunner } from '../../../extension/backends/remote/command-runner';
import { LocalShell } from '../../../extension/common/local-shell';
import type { AcpAgent } from '../../support/acp-agent';
import { serverInstall, startBareServer } from '../../support/bare-server';
import { features } from '../../support/conversations';
import { cleanUps } from '../../support/lifecycle';
import { containerWindow } from '../../support/podman';
import { runPath, scratchHome } from '../../support/scratch';
import { startSshd } from '../../support/sshd';
import { MemoryVault } from '../../support/vault';

/** One way of running a conversation. */
export interface Place {
  window: Awaited<ReturnType<typeof features>>;
  task: { backend?: string; where: 'worktree' | 'container' };
  /** Types a line into what the editor's terminal would be joined to there, and gives the output. */
  type(backend: Backend, directory: string, line: string): Promise<string>;
  /** Breaks the connection, where there is one to break. */
  cut?(): void;
}

/** Gives the server a home in memory, which exists in its mount namespace alone. */
const HIDE = 'mount -t tmpfs tmpfs "$HOME" && cd "$HOME" && exec "$@"';
const HIDDEN_HOME = ['unshare', '--mount', ...(process.getuid?.() ? ['--map-root-user'] : []), 'sh', '-c', HIDE, 'sh'];

export function remoteBackends(env?: Record<string, string>) {
  const shell = new LocalShell(scratchHome());
  const backends = createBackends({ shell, root: runPath('ROOT'), vault: new MemoryVault(), env });
  cleanUps.suite.add(() => backends.dispose());
  return { shell, backends };
}

async function bareServer(wrapper?: string[]) {
  const server = await startBareServer(await serverInstall(), wrapper);
  cleanUps.suite.add(server.stop);
  return server;
}

export async function managed(): Promise<Place> {
  return {
    window: await features(),
    task: { where: 'worktree' },
    type: async (_, cwd, input) => (await execa('sh', { cwd, input })).stdout,
  };
}

export async function container(agent: AcpAgent): Promise<Place> {
  return {
    window: await containerWindow({ settings: { folders: { [agent.command[2]]: 'write' } } }),
    task: { where: 'container' },
    async type(backend, directory, line) {
      const { input, output } = await backend.terminal(directory);
      input.write(`${line}; exit\n`);
      return (await output.toArray()).join('');
    },
  };
}

export async function hiddenDisk() {
  const server = await bareServer(HIDDEN_HOME);
  const uses = remoteBackends();
  await uses.backends.attach({ name: 'Far', ...server });
  const place: Place = {
    window: await features(uses),
    task: { backend: 'Far', where: 'worktree' },
    async type(backend, directory, line) {
      let output = '';
      await new CommandRunner(() => backend.shell(), directory).run(
        line,
        (text) => (output += text),
        new AbortController().signal,
      );
      return output;
    },
  };
  return { ...place, server };
}

export async function overSsh(): Promise<Place> {
  const [{ port, key }, host] = await Promise.all([bareServer(), startSshd()]);
  const { env, cut } = host;
  cleanUps.suite.add(() => host.stop());
  const uses = remoteBackends(env);
  await uses.backends.saved!.save({ name: 'Box', key, route: { kind: 'ssh', host: 'box', port } });
  return {
    window: await features(uses),
    task: { backend: 'Box', where: 'worktree' },
    cut,
    async type(backend, directory, line) {
      const [program, ...args] = backend.terminalCommand!(directory)!;
      return (await execa(program, args, { env, input: `${line}; exit\n` })).stdout;
    },
  };
}
