import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import type { Checkout } from '../../../extension/checkouts/checkout';
import { Checkouts, type CheckoutRequest } from '../../../extension/checkouts/checkouts';
import type { Editor } from '../../../extension/checkouts/editor';
import { LocalShell } from '../../../extension/common/local-shell';
import type { RunOptions, Shell } from '../../../extension/common/shell';
import type { Work } from '../../../extension/common/work';
import { Repository } from '../../support/repository';
import { scratchFolder } from '../../support/scratch';

export const newShell = () => new LocalShell(scratchFolder('home'));

/** While `full`, its programs cannot write a large file, as on a disk that is nearly full. */
export class CrampedShell extends LocalShell {
  full = false;

  constructor() {
    super(scratchFolder('home'));
  }

  override run(argv: readonly string[], options?: RunOptions) {
    const limited = ['sh', '-c', 'trap "" XFSZ; ulimit -f 100; exec "$@"', 'sh', ...argv];
    return super.run(this.full ? limited : argv, options);
  }
}

interface Options extends Partial<CheckoutRequest> {
  shell?: Shell;
  editor?: Partial<Editor>;
  work?: Work;
}

const quietEditor: Editor = {
  save: async () => undefined,
  unsaved: () => [],
  watch: () => ({ dispose: () => undefined }),
  allowSetUp: async () => false,
  runSetUp: async (shell, run) => (await shell.run(run.argv, run)).code,
  warn: () => undefined,
};

export function checkOut({ root }: Repository, { shell = newShell(), editor, work, ...request }: Options = {}) {
  const checkouts = new Checkouts(editor && { ...quietEditor, ...editor });
  return checkouts.create(
    shell,
    { id: randomUUID(), folder: root, place: 'folder', title: 'Fix it', ...request },
    work,
  );
}

export const filesOf = (checkout: Checkout) => new Repository(checkout.root);

export const run = (cwd: string, script: string) =>
  execFileSync('sh', ['-ec', script], { cwd, encoding: 'utf8', stdio: 'pipe' });

/** A turn in which the agent runs a script, or writes files. */
export async function turn(checkout: Checkout, key: string, work: string | Record<string, string | Uint8Array>) {
  const note = await checkout.beginTurn(key);
  if (typeof work === 'string') run(checkout.directory, work);
  else filesOf(checkout).write(work);
  await checkout.endTurn(key);
  return note;
}

export const pathsOf = async (checkout: Checkout) => (await checkout.changes()).map(({ path }) => path);

/** Lines 1 to `count`, with some replaced. */
export const numbered = (count: number, replaced: Record<number, string> = {}, end = '\n') =>
  Array.from({ length: count }, (_, at) => (replaced[at + 1] ?? `line ${at + 1}`) + end).join('');

/** Every file's bytes and permissions, and every link's target, by a name with one character a byte. */
export function contentsOf(root: string, below = ''): Record<string, string> {
  const at = (name: string) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(name, 'latin1')]);
  const found: Record<string, string> = {};
  for (const entry of readdirSync(at(below), 'latin1').filter((name) => name !== '.git')) {
    const name = below + entry;
    const stat = lstatSync(at(name));
    if (stat.isDirectory()) Object.assign(found, contentsOf(root, `${name}/`));
    else if (stat.isSymbolicLink()) found[`/${name}`] = `-> ${readlinkSync(at(name))}`;
    else found[`/${name}`] = `${(stat.mode & 0o777).toString(8)} ${readFileSync(at(name), 'latin1')}`;
  }
  return found;
}

/** Its programs obey the permissions of files, also where the tests run as root. */
export class ObedientShell extends LocalShell {
  override run(argv: readonly string[], options?: RunOptions) {
    const lowered = ['setpriv', '--bounding-set=-dac_override,-dac_read_search', ...argv];
    return super.run(process.getuid?.() === 0 ? lowered : argv, options);
  }
}
