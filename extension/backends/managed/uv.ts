import * as l10n from '@vscode/l10n';
import { delimiter, join } from 'node:path';
import which from 'which';
import defaults from '../../../config/defaults.json';
import { CanvasError } from '../../common/errors';

export const ownUvFolder = (home: string) => join(home, 'installs', 'uv', defaults.uv.version);

/** The one that we fetched, if the user asked for it; otherwise their own. */
export async function findUv(home: string, env: Record<string, string>): Promise<string | undefined> {
  return (await which('uv', { path: [ownUvFolder(home), env.PATH].join(delimiter), nothrow: true })) ?? undefined;
}

export async function requireUv(home: string, env: Record<string, string>): Promise<string> {
  const uv = await findUv(home, env);
  if (uv) return uv;
  const message = l10n.t('The Agent Server is installed with uv, a Python package manager, which was not found.');
  throw new CanvasError('no-uv', message, { fix: { label: l10n.t('Download uv'), command: 'agentCanvas.installUv' } });
}
