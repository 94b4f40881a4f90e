import * as l10n from '@vscode/l10n';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { CanvasError } from '../common/errors';
import { OnceEach } from '../common/once-each';
import type { Shell } from '../common/shell';

export type CompanionName = 'gate' | 'runner' | 'supervisor' | 'warden';

const RUN_BY_SUPERVISOR = [
  'dist/companion/runner.js',
  ...['automation', 'keeper', 'lean', 'server'].map((name) => `config/python/${name}.py`),
];

/** Tries the Node that last ran the extension, then the user's own, then any that VS Code has installed since. */
const POSIX_LAUNCHER = `#!/bin/sh
here=$(dirname "$0")
program="$here/$1.js"
case $1 in runner*) least=22 ;; *) least=20 ;; esac
shift
export ELECTRON_RUN_AS_NODE=1
if [ -f "$here/node-path" ]; then
  IFS= read -r node < "$here/node-path"
  [ -x "$node" ] && exec "$node" "$program" "$@"
fi
for node in "$(command -v node)" "$HOME"/.vscode-server*/cli/servers/*/server/node "$HOME"/.vscode-server*/bin/*/node \\
  "$HOME"/.vscode-remote/bin/*/node /vscode/bin/*/*/node "$HOME"/.nvm/versions/node/*/bin/node "$HOME"/.local/bin/node \\
  /opt/homebrew/bin/node /usr/local/bin/node /usr/lib/code-server/lib/node /usr/share/code/code \\
  /snap/code/current/usr/share/code/code; do
  [ -x "$node" ] && "$node" -e "process.exit(+(parseInt(process.versions.node) < $least))" < /dev/null &&
    exec "$node" "$program" "$@"
done
echo "Agent Canvas needs Node.js $least or later on this machine. Install it from https://nodejs.org." >&2
exit 127
`;

const WINDOWS_LAUNCHER = `@echo off
setlocal
set ELECTRON_RUN_AS_NODE=1
for /f "tokens=2 delims=:." %%p in ('chcp ^<nul') do set "page=%%p"
chcp 65001 <nul >nul
set /p node=<"%~dp0node-path"
chcp %page% <nul >nul
if not exist "%node%" set "node=node"
"%node%" -e "process.argv[1]=process.argv.splice(1,1)[0]+process.argv[1]+'.js';require('module').runMain()" -- "%~dp0/" %*
`.replaceAll('\n', '\r\n');

/** Copies our programs out of the extension's folder, which an update removes, to where a server can run them. */
export class Companions {
  private readonly copied = new OnceEach<string>();

  /** Without `root`, the extension's folder, this process is itself a companion and finds the others in place. */
  constructor(private readonly root?: string) {}

  async command(shell: Shell, name: CompanionName): Promise<string[]> {
    // Looking is cheap here, and puts back what was removed. Elsewhere it costs a download, so it is done once.
    const copy = () => this.copy(shell, name);
    await (shell.local ? copy() : this.copied.get(shell, { key: name }, copy));
    return [launcherOf(shell), name];
  }

  /** Gives the program's path on that machine. */
  async copy(shell: Shell, name: CompanionName): Promise<string> {
    const { root } = this;
    const path = fileOf(shell, `${name}.js`);
    if (!root) return path;
    const files = [`dist/companion/${name}.js`, ...(name === 'supervisor' ? RUN_BY_SUPERVISOR : [])];
    const contents = await Promise.all(files.map((file) => readFile(join(root, file))));
    await Promise.all([
      ...files.map((file, index) => place(shell, fileOf(shell, basename(file)), contents[index]!)),
      // A package.json further up could otherwise declare these files to be ES modules.
      place(shell, fileOf(shell, 'package.json'), '{"type":"commonjs"}\n'),
      place(shell, launcherOf(shell), isWindows(shell) ? WINDOWS_LAUNCHER : POSIX_LAUNCHER, 0o755),
      shell.local && place(shell, fileOf(shell, 'node-path'), `${process.execPath}\n`),
    ]);
    if (!shell.local) await requireNode(shell, name);
    return path;
  }
}

const isWindows = (shell: Shell) => shell.path.sep === '\\';
const fileOf = (shell: Shell, name: string) => shell.path.join(shell.home, 'companions', name);
const launcherOf = (shell: Shell) => fileOf(shell, isWindows(shell) ? 'launch.cmd' : 'launch');

async function place(shell: Shell, path: string, content: Buffer | string, mode?: number): Promise<void> {
  const current = await shell.readFile(path);
  if (!current?.equals(Buffer.from(content))) await shell.writeFile(path, content, mode);
}

/** Otherwise a missing Node would surface much later, as an agent that closed its connection. */
async function requireNode(shell: Shell, name: CompanionName): Promise<void> {
  await place(shell, fileOf(shell, `${name}-probe.js`), '\n');
  if ((await shell.run([launcherOf(shell), `${name}-probe`])).code !== 0) throw noNode();
}

export function noNode(): CanvasError {
  const message = l10n.t('ACP agents need Node.js 20 or later on the backend, and automations 22. Install it there.');
  return new CanvasError('no-node', message);
}
