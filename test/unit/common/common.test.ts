import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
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
