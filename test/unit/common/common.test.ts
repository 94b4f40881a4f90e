import assert from 'node:assert/strict';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { LocalShell } from '../../../extension/common/local-shell';
import { hideSecret, mask } from '../../../extension/common/mask';
import { scratchFolder } from '../../support/scratch';
import { until } from '../../support/until';

describe('masking', () => {
  it('hides all of a key whose beginning was pasted before it', () => {
    hideSecret('dummy-cut-short');
    hideSecret('dummy-cut-short-and-the-rest');
    assert.equal(mask('Bearer dummy-cut-short-and-the-rest'), 'Bearer <secret-hidden>');
  });
});

describe("this machine's shell", () => {
  it('removes read-only folders, and leaves alone what their links lead to', async () => {
    const cwd = scratchFolder();
    const shell = new LocalShell(cwd);
    await shell.run(['sh', '-c', 'mkdir -p a/b/c kept; ln -s ../../kept a/b/link; chmod 500 kept a/b a'], { cwd });
    const { mode } = statSync(join(cwd, 'kept'));
    await shell.remove(join(cwd, 'a'));
    assert.deepEqual([readdirSync(cwd), statSync(join(cwd, 'kept')).mode], [['kept'], mode]);
  });

  it('ends what a cancelled program has started, rather than wait for it', async () => {
    const cwd = scratchFolder();
    const cancel = new AbortController();
    const script = '(: >started; sleep 5; : >survived) & wait';
    const running = new LocalShell(cwd).run(['sh', '-c', script], { cwd, signal: cancel.signal });
    await until(() => existsSync(join(cwd, 'started')));
    cancel.abort();
    await assert.rejects(running, { name: 'AbortError' });
    assert.equal(existsSync(join(cwd, 'survived')), false);
  });
});
