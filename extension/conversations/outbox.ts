import * as v from 'valibot';
import { Emitter } from '../common/events';
import type { Shell } from '../common/shell';
import { StoredFile } from '../common/stored';

const text = v.optional(v.string());

const Waiting = v.object({
  id: v.string(),
  text: v.string(),
  attachments: v.optional(v.array(v.object({ name: v.string(), image: text, text, file: text }))),
  error: text,
  /** The request that was waiting when it was written, which it denies. */
  overrules: text,
  /** Set just before it is sent: the ordinal that it will have, by which a later window sees whether it arrived. */
  ordinal: v.optional(v.number()),
});

const Contents = v.object({
  queue: v.array(Waiting),
  /** A run is owed, until one is logged after this event. */
  runAfter: v.optional(v.number()),
  /** The ordinal of the latest message that had a checkpoint taken before it. */
  begun: v.optional(v.number()),
  /** Rewinds that can be undone, the latest last. `chat` is absent where only files were restored. */
  rewinds: v.array(
    v.object({
      /** When the files began to be restored, if they were. */
      filesAt: v.optional(v.number()),
      chat: v.optional(v.object({ token: v.string(), dropped: v.array(v.tuple([v.number(), v.number()])) })),
    }),
  ),
  /** The checkout's pending work. It is here so that other windows hear when it changes. */
  changes: v.optional(v.object({ files: v.number(), added: v.number(), removed: v.number() })),
  unlanded: v.optional(v.boolean()),
});

export type Waiting = v.InferOutput<typeof Waiting>;
export type OutboxContents = v.InferOutput<typeof Contents>;

const empty = (): OutboxContents => ({ queue: [], rewinds: [] });

export const outboxFolder = (shell: Shell) => shell.path.join(shell.home, 'outbox');

/** What the user has asked of a conversation that its server does not hold. All windows of this machine share it. */
export class Outbox {
  private readonly changes = new Emitter();
  readonly onDidChange = this.changes.event;
  private readonly file: StoredFile<OutboxContents>;
  private latest: Promise<unknown> = Promise.resolve();
  /** As last read or written. */
  contents = empty();

  constructor(
    private readonly shell: Shell,
    conversation: string,
  ) {
    const path = shell.path.join(outboxFolder(shell), `${encodeURIComponent(conversation)}.json`);
    this.file = new StoredFile(shell, path, { version: 1, schema: Contents });
  }

  read(): Promise<OutboxContents> {
    return this.inTurn(async () => (await this.file.read()) ?? empty());
  }

  update(change: (contents: OutboxContents) => void): Promise<OutboxContents> {
    return this.inTurn(() =>
      this.file.update((contents = empty()) => {
        change(contents);
        return contents;
      }),
    );
  }

  async remove(): Promise<void> {
    await this.inTurn(async () => {
      await this.shell.remove(this.file.path);
      return empty();
    });
  }

  /** One access at a time, so that a slow read cannot put older contents over a newer write. */
  private inTurn(access: () => Promise<OutboxContents>): Promise<OutboxContents> {
    const result = this.latest.then(async () => {
      this.contents = await access();
      this.changes.fire();
      return this.contents;
    });
    this.latest = result.catch(() => {});
    return result;
  }
}
