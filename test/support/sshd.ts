import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { freePort } from './bare-server';
import { runPath, scratchFolder, scratchHome } from './scratch';
import { until } from './until';

/** Tests have no systemd user session. This starts a unit as the unit says, and does nothing else that systemd does. */
const SYSTEMCTL = `#!/bin/sh
echo "$*" >> "$HOME/systemctl.log"
[ "$2" = restart ] || exit 0
shift 2
for unit; do (
  field() { sed -n "s/^$1=//p" "$HOME/.config/systemd/user/$unit"; }
  set -a; . "$(field EnvironmentFile)"; cd "$(field WorkingDirectory)"
  $(field ExecStart) > "$HOME/$unit.log" 2>&1 < /dev/null &
  echo $! >> "$HOME/pids"
); done
`;

/**
 * A real sshd on loopback, whose logins get a home of their own. With `env`, ssh knows it as `box`, and as `locked`
 * with a key that it does not take.
 */
export async function startSshd() {
  const [folder, home, canvasHome, port] = [
    scratchFolder('ssh'),
    scratchFolder('host'),
    scratchHome(),
    await freePort(),
  ];
  const write = (name: string, text: string, mode = 0o600) => writeFileSync(join(folder, name), text, { mode });
  for (const name of ['host', 'user', 'stranger'])
    execFileSync('ssh-keygen', ['-qt', 'ed25519', '-N', '', '-f', join(folder, name)]);
  for (const side of ['near', 'far']) mkdirSync(join(folder, side));
  write('far/systemctl', SYSTEMCTL, 0o755);
  write('far/loginctl', '#!/bin/sh\nexit 1\n', 0o755);
  write(
    'near/ssh',
    `#!/bin/sh\necho $$ > '${folder}/ssh.pid'\nexec '${await which('ssh')}' -F '${folder}/config' "$@"\n`,
    0o755,
  );
  write(
    'config',
    `Host box\n IdentityFile ${folder}/user\nHost locked\n IdentityFile ${folder}/stranger
Host *\n HostName 127.0.0.1\n Port ${port}\n IdentitiesOnly yes\n IdentityAgent none\n UserKnownHostsFile ${folder}/known\n`,
  );
  write('known', `[127.0.0.1]:${port} ${readFileSync(join(folder, 'host.pub'), 'utf8')}`);
  write(
    'sshd_config',
    `ListenAddress 127.0.0.1:${port}\nHostKey ${folder}/host\nAuthorizedKeysFile ${folder}/user.pub\nPidFile none
StrictModes no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\nPermitUserRC no
SetEnv HOME=${home} AGENT_CANVAS_HOME=${canvasHome} EXTENSIONS_PATH=${home} AGENT_CANVAS_TEST_RUN=${runPath('RUN')} "PATH=${folder}/far:${process.env.PATH}"\n`,
  );
  if (userInfo().uid === 0) mkdirSync('/run/sshd', { recursive: true });

  const sshd = execa('/usr/sbin/sshd', ['-De', '-f', join(folder, 'sshd_config')], { reject: false, stdin: 'ignore' });
  let output = '';
  sshd.stderr.on('data', (text) => (output += text));
  await until(() => output.includes('Server listening') || Promise.reject(new Error(output)), 'sshd to listen');

  return {
    home,
    canvasHome,
    env: { ...process.env, PATH: `${folder}/near:${process.env.PATH}` } as Record<string, string>,
    /** Kills the ssh that was started last. */
    cut: () => process.kill(Number(readFileSync(join(folder, 'ssh.pid'), 'utf8')), 'SIGKILL'),
    async stop() {
      await execa('sh', ['-c', 'kill $(cat pids)'], { cwd: home, reject: false });
      sshd.kill();
    },
  };
}
