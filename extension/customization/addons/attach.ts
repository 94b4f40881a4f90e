import * as l10n from '@vscode/l10n';
import type { Server } from '../../backends/backend';
import { CanvasError, hasCode } from '../../common/errors';
import { isFolder, parseSource, withoutUser, type Source } from './source';

/** Checks that a plugin can be had. The server would accept the conversation, then fail each message with no reason. */
export async function attachable({ client, shell }: Server, typed: string): Promise<Source> {
  const parsed = parseSource(typed);
  const { source, ref, repo_path: folder = '' } = parsed;
  if (isFolder(source)) {
    const path = shell.path.join(
      source.startsWith('~') ? source.replace('~', (await client.files.getHome()).home) : source,
      folder,
    );
    await client.files.searchSubdirectories(path, { limit: 1 }).catch((cause: unknown) => {
      if (!hasCode(cause, 'http-400', 'http-404')) throw cause;
      const message = l10n.t(
        'The plugin {0} is not a folder on the backend. For a container or another machine, give its Git address.',
        path,
      );
      throw new CanvasError('bad-source', message, { cause });
    });
    return parsed;
  }
  const address = source.replace(/^github:([^/]+\/[^/]+).*/, 'https://github.com/$1.git');
  // A commit cannot be asked for by name.
  const wanted = !ref || /^[\da-f]{7,40}$/.test(ref) ? 'HEAD' : ref;
  const { code, stderr } = await shell.run(['git', 'ls-remote', '--exit-code', '--', address, wanted], {
    env: { GIT_TERMINAL_PROMPT: '0' },
  });
  if (code === 0) return parsed;
  const reason = stderr.trim().split('\n')[0] || l10n.t('It has no branch or tag {0}.', wanted);
  throw new CanvasError(
    'bad-source',
    l10n.t('The plugin {0} cannot be fetched. {1}', withoutUser(source), withoutUser(reason)),
  );
}
