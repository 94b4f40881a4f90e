import * as l10n from '@vscode/l10n';
import { CanvasError } from '../../common/errors';
import { quote } from './quote';
import type { Forwarder } from './tunnel';

const OPEN = 'agent-canvas-tunnel-open';

/** Nobody is there to answer a prompt, and a dead line must be noticed. The rest is the user's own configuration. */
const OPTIONS = [
  'BatchMode=yes',
  'ConnectTimeout=20',
  'ServerAliveInterval=10',
  'ServerAliveCountMax=3',
  'ControlMaster=no',
  'RemoteCommand=none',
  'LogLevel=ERROR',
];

/** The command line that runs a POSIX script on a host, whatever the login shell there. */
export function sshCommand(host: string, script: string, ...options: string[]): string[] {
  return [
    'ssh',
    '-T',
    ...OPTIONS.flatMap((option) => ['-o', option]),
    ...options,
    '--',
    host,
    `sh -c ${quote(script)}`,
  ];
}

export function sshTerminal(host: string, directory: string): string[] {
  const script = `cd -- ${quote(directory)}; exec "\${SHELL:-sh}" -l`;
  return ['ssh', '-t', '-o', 'RemoteCommand=none', '--', host, `sh -c ${quote(script)}`];
}

export function sshRefusal(host: string, output: string): Error | undefined {
  const reason = /^.*(Permission denied \(|Host key verification failed|Too many authentication failures).*$/m.exec(
    output,
  )?.[0];
  if (!reason) return undefined;
  const message = l10n.t(
    'ssh must be able to log in to {0} without asking, with a key or an agent. It said: {1}',
    host,
    reason.trim(),
  );
  const fix = { label: l10n.t('Try in a Terminal'), command: 'agentCanvas.trySsh', args: [host] };
  return new CanvasError('ssh-refused', message, { fix });
}

export function sshForwarder(host: string): Forwarder {
  return {
    command: (forwards) =>
      sshCommand(
        host,
        `echo ${OPEN}; exec cat > /dev/null`,
        // A forward in the user's configuration may well be held by their own session.
        '-o',
        'ExitOnForwardFailure=no',
        ...forwards.flatMap(({ local, remote }) => ['-L', `127.0.0.1:${local}:127.0.0.1:${remote}`]),
      ),
    isOpen: (output, forwards) =>
      output.includes(OPEN) && !forwards.some(({ local }) => output.includes(`cannot listen to port: ${local}`)),
    refusal: (output) => sshRefusal(host, output),
  };
}
