import { log } from '../../common/log';
import type { Shell } from '../../common/shell';
import type { Pushed } from './branch';

export interface PullRequest {
  url: string;
  /** Otherwise `url` is the page on which the user opens it. */
  opened: boolean;
}

/** Opens a pull request with `gh` where that works. Gives nothing for a remote that has no web address. */
export async function openPullRequest(
  shell: Shell,
  source: string,
  pushed: Pushed,
  title: string,
): Promise<PullRequest | undefined> {
  const page = comparePage(pushed);
  if (!page) return undefined;
  const base = pushed.into ? [`--base=${pushed.into}`] : [];
  const argv = ['gh', 'pr', 'create', `--head=${pushed.branch}`, ...base, `--title=${title}`, '--body='];
  const { stdout, stderr } = await shell.run(argv, { cwd: source, env: { GH_PROMPT_DISABLED: '1' } });
  // For a branch that has a pull request already, the error names it.
  const url = /https:\/\/\S+\/pull\/\d+/.exec(stdout.toString() + stderr)?.[0];
  if (!url) log.info(`gh opened no pull request: ${stderr.trim()}`);
  return { url: url ?? page, opened: url !== undefined };
}

/** Credentials in the remote's address are left out. */
export function comparePage({ remote, branch, into }: Pushed): string | undefined {
  const address = URL.parse(remote.replace(/^(?:[^@/]+@)?([^:/]{2,}):(?!\/\/)\/?/, 'ssh://$1/'));
  if (!address?.hostname) return undefined;
  const origin = address.protocol.startsWith('http') ? address.origin : `https://${address.hostname}`;
  const project = origin + address.pathname.replace(/(\.git)?\/?$/, '');
  const query = (pairs: Record<string, string | undefined>) =>
    new URLSearchParams(
      Object.entries(pairs).filter((pair): pair is [string, string] => pair[1] !== undefined),
    ).toString();
  if (address.hostname.includes('gitlab')) {
    const branches = { 'merge_request[source_branch]': branch, 'merge_request[target_branch]': into };
    return `${project}/-/merge_requests/new?${query(branches)}`;
  }
  if (address.hostname.includes('bitbucket'))
    return `${project}/pull-requests/new?${query({ source: branch, dest: into })}`;
  const range = [into, branch].flatMap((name) => name?.split('/').map(encodeURIComponent).join('/') ?? []).join('...');
  return `${project}/compare/${range}?expand=1`;
}
