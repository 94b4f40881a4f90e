import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Scratch } from '../../../config/scripts/scratch.mjs';
import { runPath } from '../../support/scratch';

async function startDetached({ env }) {
  const child = spawn(process.execPath, ['-e', 'console.log(); setTimeout(() => {}, 60_000)'], { env, detached: true });
  await once(child.stdout, 'data');
  return child;
}

describe("A suite's scratch folder", () => {
  it('goes without the downloads that it links to', () => {
    const scratch = new Scratch();
    assert.ok(existsSync(join(scratch.env.AGENT_CANVAS_HOME, 'installs')));
    scratch.remove();
    assert.ok(!existsSync(scratch.folder));
    assert.ok(existsSync(join(runPath('CACHE'), 'installs')));
  });

  // Windows does not show the environment of another process.
  if (process.platform !== 'win32')
    it("takes its detached processes with it, and no other suite's", async () => {
      const [ours, theirs] = [new Scratch(), new Scratch()];
      const [ended, spared] = await Promise.all([startDetached(ours), startDetached(theirs)]);

      ours.remove();
      assert.deepEqual(await once(ended, 'exit'), [null, 'SIGKILL']);
      spared.kill('SIGTERM');
      assert.deepEqual(await once(spared, 'exit'), [null, 'SIGTERM']);
      theirs.remove();
    });
});
