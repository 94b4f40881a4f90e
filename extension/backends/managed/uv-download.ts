import * as l10n from '@vscode/l10n';
import defaults from '../../../config/defaults.json';
import { CanvasError } from '../../common/errors';
import { sha256 } from '../../common/keys';
import type { Shell } from '../../common/shell';
import type { Work } from '../../common/work';
import { ownUvFolder } from './uv';

const TIMEOUT_MS = 600_000;
const WHEELS: Record<string, { url: string; sha256: string } | undefined> = defaults.uv.wheels;

/** The pinned uv program, out of its wheel on PyPI. `platform` is such as `linux-x64`. */
export async function downloadUv(platform: string, work: Work, wheel = WHEELS[platform]): Promise<Uint8Array> {
  if (!wheel) {
    const message = l10n.t(
      'There is no download of uv for {0}. Install it as {1} describes.',
      platform,
      'https://docs.astral.sh/uv',
    );
    throw new CanvasError('no-uv', message);
  }
  work.report?.(l10n.t('Downloading uv {0}…', defaults.uv.version));
  const { HttpClient } = await import('@openhands/typescript-client/client/http-client');
  const { explain } = await import('../server/failures');
  const { unzipSync } = await import('fflate');
  const { origin, pathname } = new URL(wheel.url);
  const { data } = await new HttpClient({ baseUrl: origin, timeout: TIMEOUT_MS })
    .get<ArrayBuffer>(pathname, { responseType: 'arrayBuffer', signal: work.signal })
    .catch((error: unknown) => Promise.reject(explain(error, origin)));
  const bytes = new Uint8Array(data);
  const isIntact = sha256(bytes) === wheel.sha256;
  const [program] = isIntact
    ? Object.values(unzipSync(bytes, { filter: ({ name }) => /\/scripts\/uv(\.exe)?$/.test(name) }))
    : [];
  if (program) return program;
  throw new CanvasError('bad-download', l10n.t('The download of uv does not match its checksum, so it was not used.'));
}

export async function installUv(shell: Shell, work: Work): Promise<void> {
  const program = await downloadUv(`${process.platform}-${process.arch}`, work);
  const name = process.platform === 'win32' ? 'uv.exe' : 'uv';
  await shell.writeFile(shell.path.join(ownUvFolder(shell.home), name), program, 0o755);
}
