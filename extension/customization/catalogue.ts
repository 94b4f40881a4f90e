import { readFile, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { brotliDecompress } from 'node:zlib';
import type { RecommendedAutomation } from '@openhands/extensions/automations';
import type { IntegrationCatalogEntry } from '@openhands/extensions/integrations';
import * as l10n from '@vscode/l10n';
import pLimit from 'p-limit';
import { layoutOf } from '../backends/managed/layout';
import { CanvasError } from '../common/errors';
import { withLock } from '../common/lock';
import type { Shell } from '../common/shell';
import type { AddonKind } from '../protocol/customization';

export interface CatalogueIndex {
  version: string;
  /** The `standard` ones are loaded without being installed. */
  skills: { name: string; description: string; triggers: string[]; standard: boolean }[];
  plugins: { name: string; description: string }[];
  integrations: IntegrationCatalogEntry[];
  automations: RecommendedAutomation[];
}

interface PackedFile {
  path: string;
  text: string;
  executable: boolean;
}

type PackedFolders = Record<string, PackedFile[] | undefined>;

const WRITES_AT_ONCE = 8;

/** The pinned copy of @openhands/extensions that ships with the extension. */
export class Catalogue {
  private loading?: Promise<CatalogueIndex>;

  constructor(private readonly packed = join(__dirname, 'catalogue')) {}

  index(): Promise<CatalogueIndex> {
    return (this.loading ??= this.read('index'));
  }

  async files(kind: AddonKind, name: string): Promise<PackedFile[]> {
    const files = (await this.read<PackedFolders>('files'))[`${kind}/${name}`];
    if (!files) throw new CanvasError('not-found', l10n.t('The catalogue has nothing named {0}.', name));
    return files;
  }

  /** Where `copyTo` puts things on that machine. */
  folderOn(shell: Shell, kind: AddonKind, name: string): string {
    return shell.path.join(shell.home, 'customization', 'catalogue', kind, name);
  }

  /** Writes one skill or plugin to a backend's machine, and gives its folder. */
  async copyTo(shell: Shell, kind: AddonKind, name: string): Promise<string> {
    const files = await this.files(kind, name);
    const folder = this.folderOn(shell, kind, name);
    await shell.remove(folder);
    await write(shell, folder, files);
    return folder;
  }

  /** Fills the folder that the managed server takes its public skills from, so that it never clones them. */
  async unpackStandardSkills(shell: Shell): Promise<void> {
    const { version, skills } = await this.index();
    const names = skills.filter(({ standard }) => standard).map(({ name }) => name);
    const stamp = [version, ...names].join('\n');
    const current = layoutOf(shell.home).catalogue;
    await withLock(current, async () => {
      if ((await shell.readFile(join(current, 'contents')))?.toString() === stamp) return;
      const folders = await this.read<PackedFolders>('files');
      const next = `${current}.next`;
      await shell.remove(next);
      for (const name of names) await write(shell, join(next, 'skills', name), folders[`skills/${name}`] ?? []);
      await shell.writeFile(join(next, 'contents'), stamp);
      await shell.remove(current);
      await rename(next, current);
    });
  }

  private async read<T>(part: string): Promise<T> {
    const bytes = await promisify(brotliDecompress)(await readFile(join(this.packed, `${part}.json.br`)));
    return JSON.parse(bytes.toString()) as T;
  }
}

function write(shell: Shell, folder: string, files: PackedFile[]): Promise<unknown> {
  return pLimit(WRITES_AT_ONCE).map(files, ({ path, text, executable }) =>
    shell.writeFile(shell.path.join(folder, path), text, executable ? 0o755 : 0o644),
  );
}
