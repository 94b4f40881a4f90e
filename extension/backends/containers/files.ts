import type { ConversationInfo } from '@openhands/typescript-client';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { withLock } from '../../common/lock';
import type { Shell } from '../../common/shell';
import { StoredFile } from '../../common/stored';

const Mount = v.object({ path: v.string(), readOnly: v.boolean() });

const Record = v.object({
  name: v.string(),
  /** `container` serves one checkout, whose id it has. `projects` serves whatever is in its first mount. */
  kind: v.picklist(['container', 'projects']),
  mounts: v.array(Mount),
  encryptionKey: v.string(),
  /** The addresses on this machine's loopback that are forwarded inside, such as `localhost:11434`. */
  admitted: v.array(v.string()),
  /** As each was when it was made, before an agent could change what the server says of it. */
  conversations: v.array(v.custom<ConversationInfo>((info) => v.is(v.object({ id: v.string() }), info))),
});
export type ContainerRecord = v.InferOutput<typeof Record>;

const Run = v.object({
  socket: v.string(),
  /** The engine's id for it. */
  container: v.string(),
  url: v.string(),
  key: v.string(),
  /** The `identityOf` its folder at the start. */
  mounted: v.string(),
  idleSeconds: v.number(),
  warden: v.optional(v.number()),
});
export type Run = v.InferOutput<typeof Run>;

/** A folder that is made again under the same name is not the one that a running container sees. */
export async function identityOf({ mounts: [folder] }: ContainerRecord): Promise<string> {
  const found = await stat(folder!.path).catch(() => undefined);
  return `${found?.ino} ${found?.birthtimeMs}`;
}

export const containersFolder = (home: string) => join(home, 'containers');

/** The container that a file of `containersFolder` describes. */
export const idOfFile = (name: string) => /^([\w-]+)(\.run)?\.json$/.exec(name)?.[1];

/** What this machine keeps of one container. The container itself can write only to `state`. */
export class ContainerFiles {
  readonly folder: string;
  readonly state: string;
  /** Holds the server's keys until it has read them. */
  readonly boot: string;
  readonly record: StoredFile<ContainerRecord>;
  /** Exists while it runs. Its modification time says when a window last needed it. */
  readonly run: StoredFile<Run>;

  constructor(
    readonly shell: Shell,
    readonly id: string,
  ) {
    this.folder = join(containersFolder(shell.home), id);
    this.state = join(this.folder, 'state');
    this.boot = join(this.folder, 'boot');
    this.record = new StoredFile(shell, `${this.folder}.json`, { version: 1, schema: Record });
    this.run = new StoredFile(shell, `${this.folder}.run.json`, { version: 1, schema: Run });
  }

  /** Starting, stopping and removing go one at a time, across windows. */
  exclusively<T>(action: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return withLock(this.folder, action, signal);
  }
}
