import * as v from 'valibot';
import { sha256 } from '../../../common/keys';
import type { Shell } from '../../../common/shell';
import { StoredFile } from '../../../common/stored';
import { workspaceKey } from '../../../common/vscode/settings';

const Remark = v.object({
  id: v.string(),
  conversation: v.string(),
  path: v.string(),
  uri: v.string(),
  /** Counted from 0, both ends included. */
  lines: v.tuple([v.number(), v.number()]),
  quote: v.string(),
  text: v.string(),
});

export type Remark = v.InferOutput<typeof Remark>;

/** This workspace's unsent comments. The editor's own storage loses the last seconds when a browser reloads. */
export function remarksFile(shell: Shell): StoredFile<Remark[]> {
  const path = shell.path.join(shell.home, 'comments', `${sha256(workspaceKey()).slice(0, 32)}.json`);
  return new StoredFile(shell, path, { version: 1, schema: v.array(Remark) });
}
