import { unescape } from 'node:querystring';
import * as l10n from '@vscode/l10n';
import { CanvasError } from '../../common/errors';

/** Where the server gets a skill, a plugin or an app. */
export interface Source {
  source: string;
  ref?: string;
  repo_path?: string;
}

/** The address of a folder or file, as a browser shows it on GitHub or GitLab. */
const PAGE = /^(https:\/\/[^/]+\/.+?\/.+?)(?:\/-)?\/(tree|blob)\/([^/]+)\/?([^?#]*)/;

export const isFolder = (source: string) => /^([/~.\\]|[a-z]:[\\/])/i.test(source);

/** Reads a path, a Git address or a repository's page. Each may end in `#ref`, `#ref:folder` or `#:folder`. */
export function parseSource(text: string): Source {
  const typed = text
    .trim()
    .replace(/^"(.*)"$/, '$1')
    .replace(/^(?=(www\.)?git(hub|lab)\.com\/)/i, 'https://')
    // What a browser adds to a repository's address, such as `?tab=readme-ov-file#usage`, names no ref.
    .replace(/^(https:\/\/[^?#]+)(\?.*|#readme)$/, '$1');
  if (!typed) throw new CanvasError('bad-source', l10n.t('Enter a Git address or a folder.'));
  const [, repository, kind, branch, path = ''] = PAGE.exec(typed) ?? [];
  if (repository) {
    const folder = kind === 'blob' ? path.replace(/\/?[^/]*$/, '') : path;
    return { source: repository, ref: branch && unescape(branch), repo_path: unescape(folder) || undefined };
  }
  if (isFolder(typed)) return { source: typed };
  const [, address = '', ref, folder] = /^([^#]*)(?:#([^:]*)(?::(.*))?)?$/s.exec(typed) ?? [];
  // The server would take `owner/repo` for a folder beside itself.
  const source = /^[\w-]+\/[^:]+$/.test(address) ? `github:${address}` : address;
  return { source, ref: ref || undefined, repo_path: folder || undefined };
}

/** An address may hold a password or a token before its host. */
export const withoutUser = (source: string) => source.replace(/\/\/[^/]*@/, '//');
