import * as l10n from '@vscode/l10n';
import defaults from '../../../config/defaults.json';
import { CanvasError, messageOf } from '../../common/errors';
import type { Shell } from '../../common/shell';
import { fromBytes, lines, portable, script, sh, type ScriptOptions } from '../git';
import { COMPARE, digest, parseChanges, type Entry, type FileChange } from './diff';
import { DISK, RESTORE } from './disk-scripts';
import { pathOf } from './names';
import { STORE } from './tree-scripts';

/** A folder whose files go into checkpoints. */
export interface Scan {
  root: string;
  /** The folder that holds what is remembered between scans. */
  memory: string;
  /** The user's and the repository's exclude files. */
  excludes?: readonly string[];
  /** The index of its repository, for files that are tracked though ignored. */
  index?: string;
  /** We made it with a `.git`, so an empty folder means that it is gone. */
  linked?: boolean;
}

/** A file that both sides changed. A side that deleted it has no entry. */
export interface Conflict {
  path: string;
  base?: Entry;
  ours?: Entry;
  theirs?: Entry;
}

/** Makes the store if there is none. A script that begins with it saves a round trip. */
export const CREATE = sh`
[ -d "$STORE" ] || (
  export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
  git init -q --bare --template= --object-format=sha1 new
  mkdir new/info
  echo '* -text -filter -ident -working-tree-encoding !eol !diff !merge !conflict-marker-size' >new/info/attributes
  printf '[core]\nbigFileThreshold=%s\nlooseCompression=1\nlongpaths=true\n[gc]\nauto=0\n[index]\nversion=4\nskipHash=true\n' "$LARGEST" >>new/config
  (umask 077; mkdir -p "$(dirname "$STORE")" "$T/ready"); mv new "$T/ready/$(basename "$STORE")"
  mv "$T/ready/"* "$(dirname "$STORE")" 2>/dev/null || [ -d "$STORE" ]
)`;

/** Git labels the sides of a conflict by the names of their refs, which a scratch repository holds. */
const LABELLED_MERGE = sh`
fork "$BASE" "$OURS" "$THEIRS"
export GIT_OBJECT_DIRECTORY="$STORE/objects"
mkdir -p labels/refs/heads; cp -R "$STORE/HEAD" "$STORE/config" "$STORE/info" labels
echo "$ours" >labels/refs/heads/folder; echo "$theirs" >labels/refs/heads/agent
STORE=$T/labels
merge folder agent`;

export const storesFolder = (shell: Shell) => shell.path.join(shell.home, 'checkouts', 'stores');

/** A bare git directory of our own that holds the checkpoints of one folder and of its worktrees, each as a tree. */
export class Store {
  readonly path: string;

  constructor(
    readonly shell: Shell,
    source: string,
  ) {
    this.path = shell.path.join(storesFolder(shell), digest(source));
  }

  /** Runs a script that has the functions of `STORE`. */
  run(text: string, vars: ScriptOptions['vars'] = {}, options: ScriptOptions = {}): Promise<string[]> {
    return this.script(STORE + text, vars, options);
  }

  /** Runs a script that has the functions of `DISK`. */
  scan(scan: Scan, text: string, vars: ScriptOptions['vars'] = {}, options?: ScriptOptions): Promise<string[]> {
    return this.onDisk(scan, DISK + text, vars, options);
  }

  async create(): Promise<void> {
    await this.script(CREATE, {});
  }

  async snapshot(scan: Scan, keep?: string, signal?: AbortSignal): Promise<string> {
    return (await this.scan(scan, 'snapshot; printf %s "$now"', { KEEP: keep }, { signal }))[0]!;
  }

  /** Gives the tree of what was there before. Ignored files make way only if the caller can undo that; a repository never does. */
  async restore(scan: Scan, now: string, target: string, { undoable }: { undoable: boolean }): Promise<string> {
    if (now === target) return now;
    return (await this.onDisk(scan, RESTORE, { NOW: now, TARGET: target, IMMOVABLE: undoable ? '/"*$' : '.' }))[0]!;
  }

  async changes(from: string, to: string): Promise<FileChange[]> {
    if (from === to) return [];
    const [summary, patch] = await this.run(`${COMPARE}\ncompare "$FROM" "$TO"`, { FROM: from, TO: to });
    return parseChanges(summary, patch);
  }

  async patch(from: string, to: string): Promise<string> {
    return fromBytes((await this.run('g none diff-tree -r -M -p "$FROM" "$TO"', { FROM: from, TO: to }))[0]!);
  }

  async read(blob: string): Promise<Buffer> {
    return Buffer.from((await this.run('g none cat-file blob "$BLOB"', { BLOB: blob }))[0]!, 'latin1');
  }

  /** A file that the tree lacks is empty. */
  async readPath(tree: string, path: string): Promise<Buffer> {
    const [content] = await this.run('g none cat-file blob "$TREE:$FILE" 2>/dev/null || :', { TREE: tree, FILE: path });
    return Buffer.from(content!, 'latin1');
  }

  async write(content: Uint8Array): Promise<string> {
    return (await this.run('g none hash-object -w --stdin', {}, { input: content }))[0]!.trim();
  }

  async amend(tree: string, removed: readonly Entry[], added: readonly Entry[]): Promise<string> {
    const entries = [...removed.map((entry) => ({ ...entry, mode: '0' })), ...added];
    const input = entries.map(({ mode, blob, name }) => `${mode} ${blob}\t${name}\n`).join('');
    return (await this.run('amend "$TREE"', { TREE: tree }, { input }))[0]!.trim();
  }

  /** A merge in which `ours` wins each conflict. */
  async blend(base: string, ours: string, theirs: string): Promise<string> {
    if (base === theirs) return ours;
    if (base === ours) return theirs;
    const vars = { BASE: base, OURS: ours, THEIRS: theirs };
    return (await this.run('blend "$BASE" "$OURS" "$THEIRS"; printf %s "$blended"', vars))[0]!;
  }

  /** In the tree, a conflicted text has markers, which call our side the folder and theirs the agent. */
  async merge(base: string, ours: string, theirs: string): Promise<{ tree: string; conflicts: Conflict[] }> {
    const [output] = await this.run(LABELLED_MERGE, { BASE: base, OURS: ours, THEIRS: theirs });
    const [tree = '', ...stages] = lines(output);
    const conflicts = new Map<string, Conflict>();
    for (const stage of stages) {
      const [entry = '', name = ''] = stage.split('\t');
      const [mode = '', blob = '', side] = entry.split(' ');
      const conflict = conflicts.get(name) ?? { path: pathOf(name) };
      conflict[side === '1' ? 'base' : side === '2' ? 'ours' : 'theirs'] = { name, mode, blob };
      conflicts.set(name, conflict);
    }
    return { tree, conflicts: [...conflicts.values()] };
  }

  private async onDisk(scan: Scan, text: string, vars: ScriptOptions['vars'], options?: ScriptOptions) {
    const { shell } = this;
    const home = portable(shell, shell.path.relative(scan.root, shell.home));
    const about = {
      ROOT: portable(shell, scan.root),
      SCAN: portable(shell, scan.memory),
      USER_EXCLUDES: scan.excludes?.[0],
      REPO_EXCLUDES: scan.excludes?.[1],
      USER_INDEX: scan.index,
      LINKED: scan.linked ? '1' : '',
      OWN_FILES: home.startsWith('../') ? '' : `/${home.replaceAll(/[[*? \\]/g, '\\$&')}/`,
      MOST_FILES: String(defaults.limits.checkpointFiles),
    };
    try {
      return await this.script(text, { KEEP: '', LAST: '', NOTE_IGNORED: '', RECHECK: '', ...about, ...vars }, options);
    } catch (error) {
      throw explain(error, scan);
    }
  }

  private script(text: string, vars: ScriptOptions['vars'], options?: ScriptOptions): Promise<string[]> {
    const own = { STORE: portable(this.shell, this.path), LARGEST: String(defaults.limits.largestDiffedFileBytes) };
    return script(this.shell, text, { ...options, vars: { ...vars, ...own } });
  }
}

/** The failures of the disk scripts that the user can put right. */
function explain(error: unknown, { root }: Scan): unknown {
  const said = messageOf(error);
  const obstacle = /in-the-way (.+)$/.exec(said)?.[1];
  if (obstacle) {
    return new CanvasError(
      'in-the-way',
      l10n.t('{0} is in the way, so nothing was changed. Move it, and try again.', pathOf(obstacle)),
    );
  }
  const moving = /Entry '(.+)' not uptodate/.exec(said)?.[1];
  if (moving)
    return new CanvasError('busy', l10n.t('{0} was being written to, so nothing was changed. Try again.', moving));
  if (!said.endsWith('too-many-files')) return error;
  const message = l10n.t(
    '{0} has more than {1} files. Choose a smaller folder, or list some in .gitignore.',
    root,
    defaults.limits.checkpointFiles,
  );
  return new CanvasError('too-many-files', message);
}
