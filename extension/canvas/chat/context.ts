import * as l10n from '@vscode/l10n';
import defaults from '../../../config/defaults.json';
import { CanvasError } from '../../common/errors';
import type { Attachment } from '../../protocol/conversation';
import { readGit, type Site } from './scope';

/** Past the limit the text is cut short, and both the user and the model are told. */
export function textAttachment(name: string, text: string): Attachment {
  const limit = defaults.limits.contextCharacters;
  if (text.length <= limit) return { name, text };
  return {
    name: l10n.t('{0} (first {1} characters)', name, limit),
    text: `${text.slice(0, limit).toWellFormed()}\n[${text.length - limit} more characters were left out]`,
  };
}

export async function gitChanges(site: Site): Promise<Attachment> {
  const diff = ['diff', '--no-ext-diff', '--no-textconv', '--no-color', '--relative'];
  const [tracked, untracked] = await Promise.all([
    // Before the first commit there is no HEAD.
    readGit(site, ...diff, 'HEAD').then((text) => text ?? readGit(site, ...diff, '--cached')),
    readGit(site, 'ls-files', '--others', '--exclude-standard'),
  ]);
  if (untracked === undefined)
    throw new CanvasError(
      'not-a-repository',
      site.sandboxed
        ? l10n.t('Git cannot be run in this container.')
        : l10n.t('{0} is not a git repository.', site.directory),
    );
  if (!tracked && !untracked) throw new CanvasError('nothing-to-attach', l10n.t('There are no uncommitted changes.'));
  return textAttachment(
    l10n.t('Git changes'),
    [tracked, untracked && `Untracked files:\n${untracked}`].filter(Boolean).join('\n'),
  );
}
