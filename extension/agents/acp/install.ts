import * as l10n from '@vscode/l10n';
import { agents as pins } from '../../../config/defaults.json';
import { userEnvironment } from '../../backends/managed/environment';
import { CanvasError } from '../../common/errors';
import { sha256 } from '../../common/keys';
import { exclusively } from '../../common/lock';
import { NOT_FOUND, type RunOptions, type Shell } from '../../common/shell';
import type { Work } from '../../common/work';
import type { Preset, Program } from './presets';

/** Written last, so that a folder without it is a half-made install. */
const COMPLETE = 'complete';
const REPORT_EVERY_MS = 1000;
const ERROR_LINES = 12;

function folderOf(preset: Preset, shell: Shell): string {
  const changes = [preset.files, preset.edits].filter(Boolean);
  const ours = changes.length ? [sha256(JSON.stringify(changes)).slice(0, 8)] : [];
  const name = [preset.id, ...Object.values(pins[preset.id].packages), ...ours].join('-');
  return shell.path.join(shell.home, 'installs', 'agents', name);
}

/** The command line of one of a preset's programs, such as `preset.login`, once it is installed on that machine. */
export function commandOf(preset: Preset, [file, ...args]: Program, shell: Shell): string[] {
  const pathOf = (name: string) => shell.path.join(folderOf(preset, shell), 'node_modules', name);
  const command = [pathOf(file), ...args.map((arg) => (preset.files?.[arg] ? pathOf(arg) : arg))];
  return /\.m?js$/.test(file) ? ['node', ...command] : command;
}

/** Looks for Node where the server will, which may be further than the editor's own PATH goes. */
export async function runTool(shell: Shell, argv: string[], options?: RunOptions) {
  return shell.run(argv, { ...options, env: shell.local ? { PATH: (await userEnvironment()).PATH } : undefined });
}

export async function isInstalled(preset: Preset, shell: Shell): Promise<boolean> {
  return (await shell.readFile(shell.path.join(folderOf(preset, shell), COMPLETE))) !== undefined;
}

/** Downloads the agent unless it is there already, and gives the command that speaks ACP. */
export async function installPreset(preset: Preset, shell: Shell, work: Work = {}): Promise<string[]> {
  const ensure = async () => {
    if (!(await isInstalled(preset, shell))) await download(preset, shell, work);
  };
  // A container may read its downloads, but not lock them.
  if (!(await isInstalled(preset, shell)))
    await exclusively(shell, folderOf(preset, shell), ensure, { signal: work.signal });
  return commandOf(preset, preset.acp, shell);
}

async function download(preset: Preset, shell: Shell, { signal, report }: Work): Promise<void> {
  await requireNode(preset, shell);
  const folder = folderOf(preset, shell);
  await shell.remove(folder);
  const manifest = { private: true, dependencies: pins[preset.id].packages };
  await shell.writeFile(shell.path.join(folder, 'package.json'), JSON.stringify(manifest));

  const started = Date.now();
  const tell = () =>
    report?.(l10n.t('Downloading {0} ({1} s)', preset.name, Math.round((Date.now() - started) / 1000)));
  const ticker = setInterval(tell, REPORT_EVERY_MS);
  tell();
  try {
    // The agents' binaries are optional dependencies, and OpenCode's is put in place by its install script.
    const options = ['--no-audit', '--no-fund', '--include=optional', '--ignore-scripts=false', '--loglevel=error'];
    const { code, stderr } = await runTool(shell, ['npm', 'install', ...options], { cwd: folder, signal });
    if (code === NOT_FOUND) throw needsNode(l10n.t('{0} is installed with npm, which was not found.', preset.name));
    if (code !== 0) {
      const output = stderr.trim().split('\n').slice(0, ERROR_LINES).join('\n');
      throw new CanvasError('agent-install', l10n.t('Could not download {0}: {1}', preset.name, output));
    }
    await adapt(preset, shell, shell.path.join(folder, 'node_modules'));
    await shell.writeFile(shell.path.join(folder, COMPLETE), '');
  } catch (error) {
    await shell.remove(folder);
    throw error;
  } finally {
    clearInterval(ticker);
  }
}

/** Makes our own changes to a download. */
async function adapt({ name, files = {}, edits = [] }: Preset, shell: Shell, modules: string): Promise<void> {
  for (const [file, text] of Object.entries(files)) await shell.writeFile(shell.path.join(modules, file), text, 0o755);
  for (const { file, from, to } of edits) {
    const program = shell.path.join(modules, file);
    const source = String(await shell.readFile(program));
    if (!source.includes(from)) {
      throw new CanvasError('agent-install', l10n.t('The download of {0} is not the version that was expected.', name));
    }
    await shell.writeFile(program, source.replace(from, to), 0o755);
  }
}

export async function requireNode(preset: Preset, shell: Shell): Promise<void> {
  const needed = pins[preset.id].node;
  const { code, stdout } = await runTool(shell, ['node', '--version']);
  if (code !== 0) throw needsNode(l10n.t('{0} needs Node.js {1} or later, which was not found.', preset.name, needed));
  const found = stdout.toString().trim().slice(1);
  if (found.localeCompare(needed, 'en', { numeric: true }) < 0) {
    throw needsNode(l10n.t('{0} needs Node.js {1} or later, but {2} is installed.', preset.name, needed, found));
  }
}

function needsNode(message: string): CanvasError {
  const fix = { label: l10n.t('Get Node.js'), command: 'vscode.open', args: ['https://nodejs.org/en/download'] };
  return new CanvasError('node-missing', message, { fix });
}
