import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cache, root } from './places.mjs';
import { outputOf } from './programs.mjs';

/** Variables that would lead a test to the developer's own keys, files, repository or editor. */
const PERSONAL =
  /(_API_KEY|_TOKEN|_BASE_URL)$|^(XDG_\w+_HOME$|GIT_(?!SSL|EXEC)|VSCODE_|OH_|ANTHROPIC_|CLAUDE|CODEX_|GEMINI_)/;

/** The folder and environment of one suite. */
export class Scratch {
  folder = realpathSync(mkdtempSync(join(tmpdir(), 'canvas-')));

  constructor() {
    const home = join(this.folder, 'home');
    const canvasHome = join(home, '.agent-canvas');
    const installs = join(cache, 'installs');
    for (const path of [canvasHome, installs]) mkdirSync(path, { recursive: true });
    symlinkSync(installs, join(canvasHome, 'installs'), 'junction');
    writeFileSync(join(home, '.gitconfig'), '[user]\n\tname = Test\n\temail = test@example.invalid\n');
    // The editor takes its PATH from a login shell, whose system profile would drop our tools from it.
    writeFileSync(join(home, '.profile'), `export PATH='${process.env.PATH}'\n`);

    this.env = {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !PERSONAL.test(name))),
      HOME: home,
      USERPROFILE: home,
      AGENT_CANVAS_HOME: canvasHome,
      AGENT_CANVAS_TEST_ROOT: root,
      AGENT_CANVAS_TEST_RUN: this.folder,
      AGENT_CANVAS_TEST_CACHE: cache,
      LITELLM_LOCAL_MODEL_COST_MAP: 'True',
      PYTHONDONTWRITEBYTECODE: undefined,
    };
  }

  /** Ends what the suite left running, however it ended itself, and removes its files. */
  remove() {
    // A second pass finds what a supervisor started while the first was under way.
    for (let pass = 0; pass < 2; pass++) for (const pid of processesUnder(this.folder)) kill(pid);
    try {
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
    } catch (error) {
      console.warn(`Could not remove ${this.folder}: ${error.message}`);
    }
  }
}

/** Detached processes have no parent to find them by, but their environment still names the suite's own folder. */
function processesUnder(folder) {
  if (process.platform === 'linux')
    return readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && environmentOf(pid).includes(`=${folder}`));
  const lines = process.platform === 'darwin' ? outputOf('ps', '-xEww', '-o', 'pid=,command=').split('\n') : [];
  return lines.filter((line) => line.includes(`HOME=${folder}`)).map((line) => parseInt(line));
}

function environmentOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/environ`, 'latin1');
  } catch {
    return ''; // It has ended, or is another user's.
  }
}

function kill(pid) {
  try {
    process.kill(Number(pid), 'SIGKILL');
  } catch {
    // It has ended.
  }
}
