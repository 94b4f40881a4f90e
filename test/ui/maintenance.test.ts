import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Checkouts } from '../../extension/checkouts/checkouts';
import { LocalShell } from '../../extension/common/local-shell';
import { scriptedModelValues } from '../support/agents';
import { createRepository, Repository } from '../support/repository';
import { scratchHome } from '../support/scratch';
import { anotherBrowser, openWindow } from '../support/workbench';

describe('Diagnosing and removing', () => {
  const repository = createRepository({ 'a.txt': 'one\n' });
  let home;
  let window;
  before(async () => {
    home = scratchHome();
    // No engine listens there, so the one of this machine is never asked.
    const env = { AGENT_CANVAS_HOME: home, DOCKER_HOST: `unix://${home}/no-engine.sock` };
    window = await openWindow({ folder: repository.root, env, browser: await anotherBrowser() });
  });

  it('names what works and what does not, in a report with no key', async () => {
    const model = await scriptedModelValues();
    await window.execute('agentCanvas.addModel', model);
    await window.runCommand('Agent Canvas: Diagnose');
    await window.pick('Open a report to share');
    await window.page.locator('.editor-instance .view-lines').getByText('Editor:').waitFor();
    const report = await window.evaluate(({ vscode }) => vscode.window.activeTextEditor.document.getText());
    for (const line of [
      /✓ uv/,
      /✓ Python: 3\.12/,
      /✓ Node\.js: v/,
      /✓ Git: git version/,
      /✗ Containers/,
      /✓ Local \(managed\): Stopped/,
    ]) {
      assert.match(report, line);
    }
    assert.equal(report.includes(model.apiKey), false);
  });

  it('names work that has not landed, keeps it on a branch, and removes the rest', async () => {
    const checkout = await new Checkouts().create(new LocalShell(home), {
      id: 'kept',
      folder: repository.root,
      place: 'worktree',
      title: 'Precious',
    });
    new Repository(checkout.root).write({ 'a.txt': 'two\n' });
    await window.runCommand('Agent Canvas: Remove Everything');
    const dialog = window.page.locator('.monaco-dialog-box');
    await dialog.getByText(checkout.branch).waitFor();
    await dialog.getByRole('button', { name: 'Remove Everything' }).click();
    await window.page.locator('.notification-list-item').getByText('Everything is removed').waitFor();

    assert.equal(repository.git('show', `${checkout.branch}:a.txt`), 'two');
    assert.equal(repository.git('worktree', 'list').split('\n').length, 1);
    assert.deepEqual(
      ['agents.json', 'checkouts', 'installs', 'worktrees'].filter((name) => existsSync(join(home, name))),
      [],
    );
  });
});
