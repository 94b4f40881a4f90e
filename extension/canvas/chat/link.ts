import * as l10n from '@vscode/l10n';
import defaults from '../../../config/defaults.json';
import { CanvasError } from '../../common/errors';
import type { Task } from '../../protocol/conversation';

/** Anyone can write a link, so it names no program, folder, backend or approval mode. */
export function taskInLink(path: string, query: string): Partial<Task> {
  if (path !== '/new')
    throw new CanvasError('bad-link', l10n.t('This link is not understood. It should end in /new?prompt=…'));
  const limit = defaults.limits.linkCharacters;
  if (query.length > limit) throw new CanvasError('too-large', l10n.t('A link holds at most {0} characters.', limit));
  // The editor has decoded the query once already. The prompt comes last, since it may now hold any character.
  const [, options, text = ''] = /^(.*?)(?:(?:^|&)prompt=(.*))?$/s.exec(query)!;
  const parameters = new URLSearchParams(options);
  const prompt = text.replaceAll(/\p{Bidi_Control}|[\u{e0000}-\u{e007f}]/gu, '');
  const plugins = parameters.getAll('plugin');
  return {
    prompt,
    agent: parameters.get('agent') ?? undefined,
    plan: parameters.get('plan') === 'true' || undefined,
    plugins: plugins.length ? plugins : undefined,
  };
}
