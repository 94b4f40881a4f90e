import * as l10n from '@vscode/l10n';
import { execa } from 'execa';
import * as vscode from 'vscode';
import type { Shell } from '../../common/shell';
import type { SetUpRun, SetUpScript } from '../editor';

const FITS_A_DIALOG = { lines: 20, characters: 1200 };
const CTRL_C = '\x03';

export async function allowSetUp({ source, text, changed }: SetUpScript): Promise<boolean> {
  if (!vscode.workspace.isTrusted) return false;
  const question = changed
    ? l10n.t('The set-up script of {0} has changed. Run it?', source)
    : l10n.t('Run the set-up script of {0}?', source);
  const effect = l10n.t('.openhands/setup.sh will run with your rights in each new worktree, until it changes.');
  const run = l10n.t('Run Script');
  const skip: vscode.MessageItem = { title: l10n.t('Skip'), isCloseAffordance: true };
  const fits = text.length <= FITS_A_DIALOG.characters && text.split('\n').length <= FITS_A_DIALOG.lines;
  if (fits) {
    const detail = `${effect}\n\n${text}`;
    return (
      (await vscode.window.showWarningMessage(question, { modal: true, detail }, { title: run }, skip))?.title === run
    );
  }
  // A dialog would cover a long script and stop the user from scrolling through it.
  await vscode.window.showTextDocument(
    await vscode.workspace.openTextDocument({ content: text, language: 'shellscript' }),
  );
  const choices = [{ label: skip.title }, { label: run, detail: effect }];
  return (await vscode.window.showQuickPick(choices, { title: question, ignoreFocusOut: true }))?.label === run;
}

/** The terminal stays open afterwards. Ctrl+C, or closing it, ends the script. */
export async function runSetUp(shell: Shell, { argv, cwd, env, signal }: SetUpRun): Promise<number> {
  const output = new vscode.EventEmitter<string>();
  const opened = Promise.withResolvers<void>();
  const stop = new AbortController();
  const cancelSignal = AbortSignal.any([stop.signal, ...(signal ? [signal] : [])]);
  const print = (text: string) => void opened.promise.then(() => output.fire(text.replaceAll('\n', '\r\n')));
  const pty: vscode.Pseudoterminal = {
    onDidWrite: output.event,
    open: () => opened.resolve(),
    close: () => stop.abort(),
    handleInput: (keys) => keys === CTRL_C && stop.abort(),
  };
  vscode.window
    .createTerminal({ name: l10n.t('Worktree Set-up'), iconPath: new vscode.ThemeIcon('tools'), pty })
    .show(true);

  print(`${cwd}\n$ .openhands/setup.sh\n`);
  let code: number;
  if (shell.local) {
    const options = { cwd, env, cancelSignal, killDescendants: true, reject: false, buffer: false } as const;
    const child = execa(argv[0]!, argv.slice(1), { ...options, stdin: 'ignore', all: true });
    child.all.setEncoding('utf8').on('data', print);
    code = (await child).exitCode ?? 1;
  } else {
    const result = await shell.run(argv, { cwd, env, signal: cancelSignal });
    print(result.stdout.toString() + result.stderr);
    code = result.code;
  }
  print(`\n${l10n.t('The script ended with exit code {0}.', code)}\n`);
  return code;
}
