import assert from 'node:assert/strict';
import { AcpAgent } from '../support/acp-agent';
import { CloudStandIn } from '../support/cloud';
import { scriptedModel } from '../support/model';
import { sharedPodman } from '../support/podman';
import { createRepository } from '../support/repository';
import { scratchHome } from '../support/scratch';
import { sharedServer } from '../support/server';
import { until } from '../support/until';
import { openWindow } from '../support/workbench';

describe('containers, servers and Cloud in a window', function () {
  this.timeout(300_000);
  const agent = new AcpAgent();
  const repository = createRepository();
  let window: Awaited<ReturnType<typeof openWindow>>;
  let cloud: CloudStandIn;

  before(async () => {
    const { socket, settings } = await sharedPodman();
    window = await openWindow({
      folder: repository.root,
      env: { AGENT_CANVAS_HOME: scratchHome(), DOCKER_HOST: `unix://${socket}` },
      settings: {
        'agentCanvas.container.image': settings.image,
        'agentCanvas.container.folders': { ...settings.folders, [agent.command[2]]: 'write' },
        'terminal.integrated.gpuAcceleration': 'off',
      },
    });
  });
  after(() => cloud?.close());

  const writing = (name) =>
    ['bad', 'good'].map((kind) => ({ write: `${name}-${kind}.txt`, text: `${kind} ${name}\n` }));

  /** Rejects one of the two files in the editor's diff, and lands the other from the chat. */
  async function reviewAndLand(id, name) {
    await window.execute('agentCanvas.review', id, { path: `${name}-bad.txt` });
    await window.page
      .locator('.view-line', { hasText: `bad ${name}` })
      .first()
      .waitFor();
    await window.page.locator('.codelens-decoration a:visible', { hasText: 'Reject' }).first().click();
    await window.page
      .locator('.view-line', { hasText: `good ${name}` })
      .first()
      .waitFor();
    await (await window.chat()).getByRole('button', { name: 'Land', exact: true }).click();
    await window.pick(/As Uncommitted Changes/);
    await until(() => repository.has(`${name}-good.txt`), 'the landing');
    assert.equal(repository.has(`${name}-bad.txt`), false);
    await window.execute('workbench.action.closeAllEditors');
  }

  it('runs a task in a container, with a terminal into it, and lands it', async () => {
    const task = {
      prompt: agent.prompt('Say hello', ...writing('inside'), { say: 'Hello from inside.' }),
      agent: { command: agent.command },
    };
    const id = await window.evaluate(async ({ api }, given) => {
      const conversation = await api.start({ ...given, where: 'container' });
      await conversation.show();
      return conversation.id;
    }, task);
    await (await window.chat()).getByText('Hello from inside.').first().waitFor();

    await window.execute('agentCanvas.openTerminal', id);
    const screen = window.page.locator('.xterm-rows');
    await screen.getByText(/bash-\S+/).waitFor();
    await window.page.locator('.xterm-screen').click();
    await window.page.keyboard.type('echo "at $HOME"; tty\n');
    await screen.getByText('at /agent-canvas/home').waitFor();
    await screen.getByText('/dev/pts/').waitFor();
    await window.screenshot('container');
    await window.page.keyboard.type('exit\n');
    await screen.waitFor({ state: 'hidden' });
    await reviewAndLand(id, 'inside');
  });

  it('signs in to Cloud, and starts on a chosen branch', async () => {
    cloud = await new CloudStandIn((await sharedServer()).address).listen();
    await window.runCommand('Agent Canvas: New Cloud Conversation…');
    await window.page.getByText('The address.').waitFor();
    await window.enter(cloud.url);
    await window.pick('With an API Key');
    await window.page.getByText('A key from').waitFor();
    await window.enter(cloud.key);
    await window.pick('Acme');
    await window.pick('acme/shop');
    await window.pick('develop');
    await window.page.getByText('What should the agent do?').waitFor();
    await window.enter((await scriptedModel()).script({ text: 'Hello from Cloud.' }).prompt('Say hello'));
    await until(() => cloud.conversations.size, 'the sandbox');
    await (await window.chat()).getByText('Hello from Cloud.').first().waitFor();
    await window.screenshot('cloud');
    assert.equal([...cloud.conversations.values()][0].selected_branch, 'develop');
  });

  it('shares, pauses and resumes it', async () => {
    const [stored] = cloud.conversations.values();
    void window.execute('agentCanvas.shareCloudConversation').catch(() => {});
    await window.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Copy Public Link' }).click();
    await until(() => stored.public, 'the link');
    await window.execute('agentCanvas.pauseCloudSandbox');
    assert.equal(stored.sandbox_status, 'PAUSED');
    await window.execute('agentCanvas.resumeCloudSandbox');
    assert.equal(stored.sandbox_status, 'RUNNING');
  });

  // Last, since this is also the server behind Cloud's stand-in, and would list its conversation first.
  it('approves, reviews and lands on an attached server', async () => {
    const task = { prompt: agent.prompt('Write', ...writing('far')), agent: { command: agent.command } };
    const id = await window.evaluate(
      async ({ api }, [address, given]) => {
        await api.attach({ name: 'Far', ...address });
        const conversation = await api.start({ ...given, backend: 'Far', where: 'worktree', approvals: 'always' });
        await conversation.show();
        return conversation.id;
      },
      [(await sharedServer()).address, { ...task, folder: repository.root }],
    );
    const chat = await window.chat();
    await chat.locator('vscode-button:not([disabled])', { hasText: 'Allow this kind' }).click();
    await chat.getByText('2 files').first().waitFor();
    await reviewAndLand(id, 'far');
  });
});
