import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runPath } from '../support/scratch';

describe('The docs', () => {
  const root = runPath('ROOT');
  const read = (file) => readFileSync(join(root, file), 'utf8').replaceAll('\r\n', '\n');

  it('list the commands and settings of the manifest', () => {
    const expected = execFileSync(process.execPath, [join(root, 'config/scripts/reference.mjs'), '--print'], {
      encoding: 'utf8',
    });
    assert.ok(read('docs/reference.md') === expected, 'Run: node config/scripts/reference.mjs');
  });

  it('link only to files that exist', () => {
    const links = globSync(['*.md', 'docs/*.md'], { cwd: root }).flatMap((page) =>
      Array.from(read(page).matchAll(/\]\((?!\w+:|#)([^)#]+)/g), ([, target]) => join(dirname(page), target)),
    );
    assert.ok(links.length > 0);
    assert.deepEqual(
      links.filter((link) => !existsSync(join(root, link))),
      [],
    );
  });
});
