import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installPreset, isInstalled } from '../../../extension/agents/acp/install';
import { findPreset } from '../../../extension/agents/acp/presets';
import { LocalShell } from '../../../extension/common/local-shell';
import { scratchFolder } from '../../support/scratch';
import { until } from '../../support/until';

const claude = findPreset('claude-code');

/** A machine whose only programs are these shell scripts. The real npm runs when the tests are prepared. */
function machineWith(programs, morePath = '') {
  const bin = scratchFolder();
  for (const [name, script] of Object.entries(programs))
    writeFileSync(join(bin, name), `#!/bin/sh\n${script}`, { mode: 0o755 });
  const shell = new LocalShell(scratchFolder());
  const run = shell.run.bind(shell);
  shell.run = (argv, options) => run(argv, { ...options, env: { PATH: bin + morePath, LOG: join(shell.home, 'log') } });
  return shell;
}

const node = 'echo v24.1.0';
const installs = (shell) => readdirSync(join(shell.home, 'installs', 'agents'));

describe('downloading an agent', () => {
  it('names a missing or old Node, and a missing npm', async () => {
    await assert.rejects(installPreset(claude, machineWith({})), /needs Node.js 22.0.0 or later, which was not found/);
    await assert.rejects(installPreset(claude, machineWith({ node: 'echo v9.11.2' })), /but 9.11.2 is installed/);
    await assert.rejects(installPreset(claude, machineWith({ node })), /npm, which was not found/);
  });

  it("fails with npm's own words, and leaves nothing", async () => {
    const shell = machineWith({ node, npm: 'echo disk full >&2; exit 1' });
    await assert.rejects(installPreset(claude, shell), /Could not download Claude Code: disk full/);
    assert.deepEqual(installs(shell), []);
  });

  it('shows progress, never counts as installed meanwhile, and can be cancelled', async () => {
    const shell = machineWith({ node, npm: 'echo > "$LOG"; exec /bin/sleep 600' });
    const cancel = new AbortController();
    const reports = [];
    const installing = installPreset(claude, shell, { signal: cancel.signal, report: (text) => reports.push(text) });
    await until(() => existsSync(join(shell.home, 'log')));
    assert.match(reports[0], /^Downloading Claude Code/);
    assert.equal(await isInstalled(claude, shell), false);
    cancel.abort();
    await assert.rejects(installing, { name: 'AbortError' });
    assert.deepEqual(installs(shell), []);
  });

  for (const local of [true, false]) {
    it(`downloads once when two windows ask together, on ${local ? 'this' : 'another'} machine`, async () => {
      const shell = Object.assign(machineWith({ node, npm: 'echo ran >> "$LOG"' }, ':/usr/bin:/bin'), { local });
      await Promise.all([installPreset(claude, shell), installPreset(claude, shell)]);
      assert.equal(readFileSync(join(shell.home, 'log'), 'utf8'), 'ran\n');
      assert.equal(await isInstalled(claude, shell), true);
    });
  }
});
