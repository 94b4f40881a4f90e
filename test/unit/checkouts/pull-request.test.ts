import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { comparePage, openPullRequest } from '../../../extension/checkouts/repository/pull-request';
import { scratchFolder } from '../../support/scratch';
import { newShell } from './fixture';

describe('A pull request', () => {
  const pushed = { branch: 'agent-canvas/a#b', into: 'main', remote: 'git@github.com:owner/project.git' };
  const onGitHub = 'https://github.com/owner/project/compare/main...agent-canvas/a%23b?expand=1';

  it("has a page at the remote's host, whose address holds no credentials", () => {
    const pages = {
      'git@github.com:owner/project.git': onGitHub,
      'https://name:dummy-token@github.com/owner/project/': onGitHub,
      'ssh://git@github.com:22/owner/project': onGitHub,
      'https://gitlab.example:8443/a/b/c.git':
        'https://gitlab.example:8443/a/b/c/-/merge_requests/new?merge_request%5Bsource_branch%5D=agent-canvas%2Fa%23b&merge_request%5Btarget_branch%5D=main',
      'git@bitbucket.org:a/b.git': 'https://bitbucket.org/a/b/pull-requests/new?source=agent-canvas%2Fa%23b&dest=main',
      '/srv/project.git': undefined,
      'C:\\project': undefined,
    };
    for (const [remote, page] of Object.entries(pages)) assert.equal(comparePage({ ...pushed, remote }), page, remote);
  });

  it('is opened by gh where that works, and is otherwise left to that page', async () => {
    const [folder, shell] = [scratchFolder(), newShell()];
    const withStandIn = Object.assign(Object.create(shell), {
      run: ([program, ...args], options) => shell.run([join(folder, program), ...args], options),
    });
    assert.deepEqual(await openPullRequest(withStandIn, folder, pushed, 'Fix'), { url: onGitHub, opened: false });
    const url = 'https://github.com/owner/project/pull/7';
    writeFileSync(join(folder, 'gh'), `#!/bin/sh\nprintf '%s|' "$@" >asked; echo ${url}\n`, { mode: 0o755 });
    assert.deepEqual(await openPullRequest(withStandIn, folder, pushed, '--web $(x)'), { url, opened: true });
    assert.equal(
      readFileSync(join(folder, 'asked'), 'utf8'),
      'pr|create|--head=agent-canvas/a#b|--base=main|--title=--web $(x)|--body=|',
    );
  });
});
