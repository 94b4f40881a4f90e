import * as l10n from '@vscode/l10n';
import { parse } from 'dotenv';
import { limits } from '../../../config/defaults.json';
import { invalid } from '../typed';
import { isSecretName } from './secrets';

export function checkEnvFileSize(bytes: number): void {
  if (bytes <= limits.envFileBytes) return;
  throw invalid(l10n.t('The file is larger than {0} kB, so it is not a .env file.', limits.envFileBytes / 1024));
}

/** The variables of a `.env` file. `skipped` names those that are empty, or that a secret cannot be named. */
export function readEnvFile(bytes: Uint8Array): { secrets: { name: string; value: string }[]; skipped: string[] } {
  checkEnvFileSize(bytes.length);
  const text = new TextDecoder().decode(bytes);
  if (/[\0\uFFFD]/.test(text)) throw invalid(l10n.t('The file is not UTF-8 text. Save it as UTF-8 and try again.'));
  const all = Object.entries(parse(text)).map(([name, value]) => ({ name, value }));
  if (!all.length) throw invalid(l10n.t('The file has no line of the form NAME=value.'));
  if (all.length > limits.envFileSecrets) {
    throw invalid(l10n.t('The file has more than {0} variables.', limits.envFileSecrets));
  }
  const isUsable = ({ name, value }: { name: string; value: string }) => isSecretName(name) && value.trim();
  return { secrets: all.filter(isUsable), skipped: all.filter((entry) => !isUsable(entry)).map(({ name }) => name) };
}
