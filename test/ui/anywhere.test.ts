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

describe('containers and Cloud in a window', function () {
  this.timeout(300_000);
  const agent = new AcpAgent();
  let window: Awaited<ReturnType<typeof openWindow>>;
  let cloud: CloudStandIn;

  before(async () => {
    const { socket, settings } = await sharedPodman();
    window = await openWindow({
      folder: createRepository().root,
      env: { AGENT_CANVAS_HOME: scratchHome(), DOCKER_HOST: `unix://${socket}` },
      settings: {
        'agentCanvas.container.image': settings.image,
        'agentCanvas.container.folders': { ...settings.folders, [agent.command[2]]: 'write' },
        'terminal.integrated.gpuAcceleration': 'off',
      },
    });
  });
  after(() => cloud?.close());

  it('runs a task in a container, with a terminal into it', async () => {
    const task = {
      prompt: agent.prompt('Say hello', { say: 'Hello from inside.' }),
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
});
