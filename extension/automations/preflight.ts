import * as l10n from '@vscode/l10n';
import { CanvasError } from '../common/errors';
import type { Shell } from '../common/shell';
import type { Task } from '../protocol/conversation';
import type { ServiceApi } from './service/api';

const LITERALS = /'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`/g;

/** Finds now what would otherwise fail every run, with nobody there to see it. */
export async function checkFolder(shell: Shell, { folder, where, base }: Task): Promise<void> {
  const refuse = (message: string) => new CanvasError('bad-folder', message);
  if (!folder) throw refuse(l10n.t('Choose the folder that the agent works in.'));
  if (!shell.path.isAbsolute(folder)) throw refuse(l10n.t('Give the full path of the folder, not “{0}”.', folder));
  const git = async (...args: string[]) => (await shell.run(['git', '-C', folder, ...args])).code === 0;
  if (!(await git('--version')))
    throw refuse(l10n.t('The folder {0} does not exist, or git is not installed.', folder));
  if (where === 'folder') return;
  if (!(await git('rev-parse', '--show-toplevel'))) {
    throw refuse(l10n.t('{0} is not a git repository, so it has no worktrees. Run in the folder itself.', folder));
  }
  if (base && !(await git('rev-parse', '--verify', '--end-of-options', `${base}^{commit}`))) {
    throw refuse(l10n.t('{0} has no branch or commit “{1}”.', folder, base));
  }
}

/** The service checks only the syntax, and a filter that fails later just never matches. The source must exist. */
export async function checkFilter(api: ServiceApi, source: string, filter: string): Promise<void> {
  const refuse = (cause: string) => new CanvasError('bad-filter', l10n.t('The filter cannot be used: {0}', cause));
  const draft = { trigger: { type: 'event', source, on: '*', filter } };
  const [{ errors }, { triggers }] = await Promise.all([
    api.client.post<{ errors: { field: string | null; message: string }[] }>('/v1/validate', {
      endpoint: '/v1',
      draft,
    }),
    api.capabilities(),
  ]);
  const error = errors.find(({ field }) => field?.endsWith('filter'));
  if (error) throw refuse(error.message.replace(/^.*filter expression: /, ''));

  const code = filter.replace(LITERALS, "''");
  if (/[=!]=\s*("|(true|false)\b)/.test(code)) {
    throw refuse(l10n.t("JMESPath reads that as a field's name. Write text as 'opened', and a truth value as `true`."));
  }
  const known = triggers.event?.filterFunctions;
  const unknown = code.match(/\w+(?=\s*\()/g)?.find((name) => known && !known.includes(name));
  if (unknown) throw refuse(l10n.t('there is no function “{0}”.', unknown));
}
