import * as v from 'valibot';
import { sha256 } from '../../common/keys';
import type { Shell } from '../../common/shell';
import { StoredFile } from '../../common/stored';
import type { Unsent } from '../../protocol/chat';

const text = v.optional(v.string());
const schema = v.object({
  text: v.string(),
  attachments: v.array(v.object({ name: v.string(), image: text, text, file: text })),
  choices: v.object({
    agent: text,
    model: text,
    backend: text,
    folder: text,
    base: text,
    where: v.optional(v.picklist(['folder', 'worktree', 'container'])),
    approvals: v.optional(v.picklist(['always', 'risky', 'never'])),
    plan: v.optional(v.boolean()),
    plugins: v.optional(v.array(v.string())),
  }),
});

/** What composers hold: a file for each conversation, and one for each workspace's next. */
export class UnsentFiles {
  /** Reads and writes take turns, so a read sees every write that was asked for before it. */
  private last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly shell: () => Promise<Shell>,
    private readonly workspace: string,
  ) {}

  read(conversation?: string): Promise<Unsent | undefined> {
    return this.inTurn(conversation, (file) => file.read());
  }

  save(conversation: string | undefined, changed: Partial<Unsent>): Promise<void> {
    return this.inTurn(conversation, async (file, shell) => {
      const next = { text: '', attachments: [], choices: {}, ...(await file.read()), ...changed };
      const isEmpty = !next.text && !next.attachments.length && !Object.values(next.choices).some(Boolean);
      await (isEmpty ? shell.remove(file.path) : file.write(next));
    });
  }

  remove(conversation: string): Promise<void> {
    return this.inTurn(conversation, (file, shell) => shell.remove(file.path));
  }

  private inTurn<T>(conversation: string | undefined, use: (file: StoredFile<Unsent>, shell: Shell) => Promise<T>) {
    const name = sha256(conversation ?? `new ${this.workspace}`).slice(0, 32);
    const result = this.last.then(this.shell).then((shell) => {
      const path = shell.path.join(shell.home, 'drafts', `${name}.json`);
      return use(new StoredFile(shell, path, { version: 1, schema }), shell);
    });
    this.last = result.catch(() => {});
    return result;
  }
}
