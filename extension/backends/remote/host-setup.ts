import * as l10n from '@vscode/l10n';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import * as v from 'valibot';
import defaults from '../../../config/defaults.json';
import { CanvasError } from '../../common/errors';
import { newKey, sha256 } from '../../common/keys';
import { hideSecret } from '../../common/mask';
import type { Work } from '../../common/work';
import { runInstaller } from '../installer';
import { lockIn } from '../managed/install';
import { downloadUv } from '../managed/uv-download';
import { hostFiles, UNITS, type HostLayout, type HostSecrets } from './host-units';
import { cleanWord } from './input';
import { quote } from './quote';
import type { Route } from './routes';
import { sshCommand, sshRefusal } from './ssh';

const START_SECONDS = 180;
const ARCHITECTURES: Record<string, string> = { x86_64: 'x64', aarch64: 'arm64' };

const Stored = v.object({
  version: v.literal(1),
  data: v.object({
    key: v.string(),
    encryptionKey: v.string(),
    storeKey: v.string(),
    port: v.number(),
    automationPort: v.number(),
  }),
});

/** Each fact is labelled, since a login may print anything. */
const SURVEY = `login=$("\${SHELL:-sh}" -lc 'printenv PATH' 2> /dev/null < /dev/null | tail -n 1)
PATH=$PATH:$login:$HOME/.local/bin:$HOME/.cargo/bin
echo
echo "home=\${AGENT_CANVAS_HOME:-$HOME/.agent-canvas}"
echo "units=\${XDG_CONFIG_HOME:-$HOME/.config}/systemd/user"
echo "path=$login:$PATH"
echo "uv=$(command -v uv)"
echo "architecture=$(uname -m)"
if systemctl --user show-environment > /dev/null 2>&1; then echo systemd=yes; fi`;

const FREE_PORTS = `import socket
print(*[s.getsockname()[1] for s in [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]])`;

const WAIT = `import socket, sys, time
deadline = time.time() + ${START_SECONDS}
for port in sys.argv[1:]:
    while socket.socket().connect_ex(("127.0.0.1", int(port))):
        if time.time() > deadline:
            sys.exit("The services did not start. See: journalctl --user -u 'agent-canvas-*'")
        time.sleep(0.2)`;

export interface HostSetUp {
  route: Route;
  key: string;
  /** Whether the services go on once the user has logged out. */
  lingers: boolean;
}

/** Installs the locked server and automation service on an SSH host, as systemd user services on its loopback. */
export class HostSetup {
  private readonly host: string;

  /** `root` is the extension's folder. */
  constructor(
    host: string,
    private readonly options: { root: string; env: Record<string, string> },
    private readonly work: Work = {},
  ) {
    this.host = cleanWord(host);
  }

  /** A second run updates the services, and keeps their keys, ports and data. */
  async run(): Promise<HostSetUp> {
    const { host, work } = this;
    work.report?.(l10n.t('Connecting to {0}…', host));
    const facts = await this.survey();
    const folder = `${facts.home}/service`;
    const layout: HostLayout = { ...facts, folder, python: await this.install(facts) };
    const secrets = await this.secrets(folder, layout.python);

    work.report?.(l10n.t('Starting the services…'));
    const serverScript = await readFile(join(this.options.root, 'config', 'python', 'server.py'), 'utf8');
    let hasChanged = false;
    for (const [path, content] of Object.entries(hostFiles(layout, secrets, serverScript))) {
      if (await this.write(path, content)) hasChanged = true;
    }
    const systemctl = (verb: string) => `systemctl --user ${verb} ${UNITS.join(' ')}`;
    await this.sh(
      `systemctl --user daemon-reload && ${systemctl('enable')} && ${systemctl(hasChanged ? 'restart' : 'start')}`,
    );
    const { key, port, automationPort } = secrets;
    await this.sh(quote(layout.python, '-c', WAIT, String(port), String(automationPort)));
    const lingers = (await this.sh('if loginctl --no-ask-password enable-linger; then echo yes; fi')).endsWith('yes');
    return { route: { kind: 'ssh', host, port, automationPort }, key, lingers };
  }

  private async survey() {
    const output = await this.sh(SURVEY);
    const fact = (name: string) => new RegExp(`^${name}=(.*)$`, 'm').exec(output)?.[1] ?? '';
    if (!fact('systemd')) {
      const message = l10n.t(
        '{0} has no systemd user session. Start an Agent Server there yourself, and add it by its port.',
        this.host,
      );
      throw new CanvasError('no-systemd', message);
    }
    const home = fact('home');
    // The automation service puts its folder into commands without quoting it.
    if (!/^[\p{L}\p{N}_./@+-]+$/u.test(home)) {
      throw new CanvasError(
        'bad-home',
        l10n.t('The services cannot run in {0}. Set AGENT_CANVAS_HOME on the host to a path without spaces.', home),
      );
    }
    const path = [...new Set(fact('path').split(':').filter(Boolean))].join(':');
    return { home, path, units: fact('units'), uv: fact('uv'), architecture: fact('architecture') };
  }

  /** Gives the path of the environment's Python. It is made in the same place as a managed server's would be. */
  private async install(facts: { home: string; path: string; uv: string; architecture: string }): Promise<string> {
    const lock = await readFile(lockIn(this.options.root));
    const name = sha256(lock).slice(0, 12);
    const installs = `${facts.home}/installs/server`;
    const python = `${installs}/${name}/bin/python`;
    const isComplete = `[ -e ${installs}/${name}/complete ] && [ -x ${python} ]`;
    if ((await this.sh(`if ${isComplete}; then echo yes; fi`)).endsWith('yes')) return python;

    const uv = facts.uv || `${facts.home}/installs/uv/${defaults.uv.version}/uv`;
    if (!facts.uv) {
      const platform = `linux-${ARCHITECTURES[facts.architecture] ?? facts.architecture}`;
      await this.write(uv, await downloadUv(platform, this.work), '755');
    }
    await this.write(`${installs}/${name}.txt`, lock);
    const steps = [
      `export NO_COLOR=1 ${quote(`PATH=${facts.path}`)}`,
      `cd ${installs}`,
      `rm -rf ${name}`,
      quote(uv, 'venv', '--no-project', '--python', defaults.python.version, name),
      quote(
        uv,
        'pip',
        'install',
        '--python',
        python,
        '--compile-bytecode',
        '--require-hashes',
        '--no-deps',
        '-r',
        `${name}.txt`,
      ),
      `mv ${name}.txt ${name}/complete`,
    ];
    await runInstaller(sshCommand(this.host, steps.join(' && ')), { env: this.options.env }, this.work);
    return python;
  }

  private async secrets(folder: string, python: string): Promise<HostSecrets> {
    const path = `${folder}/keys.json`;
    const lastLine = (text: string) => text.slice(text.lastIndexOf('\n') + 1);
    const stored = lastLine(await this.sh(`echo; if [ -e ${path} ]; then cat ${path}; else echo none; fi`));
    if (stored === 'none') {
      const [port, automationPort] = lastLine(await this.sh(quote(python, '-c', FREE_PORTS)))
        .split(' ')
        .map(Number);
      const [key, encryptionKey, storeKey] = Array.from({ length: 3 }, newKey);
      await this.write(
        path,
        JSON.stringify({ version: 1, data: { key, encryptionKey, storeKey, port, automationPort } }),
      );
      return this.secrets(folder, python);
    }
    const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), Stored), stored);
    if (!parsed.success) {
      throw new CanvasError(
        'damaged-file',
        l10n.t('{0} on {1} is damaged, or from a newer Agent Canvas.', path, this.host),
      );
    }
    hideSecret(parsed.output.data.key);
    return parsed.output.data;
  }

  /** Says whether the file has changed. The content goes by stdin, since it may hold keys. */
  private async write(path: string, content: Uint8Array | string, mode = '600'): Promise<boolean> {
    const script = `f=${quote(path)}; umask 077; mkdir -p "$(dirname "$f")" && cat > "$f.new" && chmod ${mode} "$f.new" || exit
cmp -s "$f" "$f.new" || echo changed; mv -f "$f.new" "$f"`;
    return (await this.sh(script, content)).endsWith('changed');
  }

  private async sh(script: string, input: Uint8Array | string = ''): Promise<string> {
    const [program = '', ...args] = sshCommand(this.host, script);
    const { signal } = this.work;
    const result = await execa(program, args, {
      env: this.options.env,
      extendEnv: false,
      input,
      cancelSignal: signal,
      reject: false,
    });
    signal?.throwIfAborted();
    if (!result.failed) return result.stdout.trim();
    const reason = result.stderr.trim() || (result.originalMessage ?? '');
    throw (
      sshRefusal(this.host, reason) ??
      new CanvasError('set-up-failed', l10n.t('Could not set up {0}: {1}', this.host, reason))
    );
  }
}
