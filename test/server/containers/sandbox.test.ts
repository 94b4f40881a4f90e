import assert from 'node:assert/strict';
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { once } from 'node:events';
import { ContainerFiles } from '../../../extension/backends/containers/files';
import { readGit } from '../../../extension/canvas/chat/scope';
import { handOff } from '../../../extension/conversations/hand-off';
import { AcpAgent } from '../../support/acp-agent';
import { scriptedModel } from '../../support/model';
import { createFile, runCommand } from '../../support/openhands-tools';
import { containerWindow } from '../../support/podman';
import { createRepository } from '../../support/repository';
import { scratchFolder } from '../../support/scratch';
import { until } from '../../support/until';

describe('a conversation in a container of its own', function () {
  this.timeout(300_000);
  const agent = new AcpAgent();
  const outside = scratchFolder('outside');
  const repository = createRepository({
    'a.txt': 'one\n',
    '.gitignore': '.env*\n',
    '.worktreeinclude': '.env.listed\n',
  });
  let window: Awaited<ReturnType<typeof containerWindow>>;
  let conversation: Awaited<ReturnType<typeof window.conversations.start>>;
  let script: ReturnType<Awaited<ReturnType<typeof scriptedModel>>['script']>;
  const filesOf = () => new ContainerFiles(window.shell, conversation.backend.id);
  const containers = async () =>
    (await window.podman.run('ps', '-aq', `--filter=label=agent-canvas.home=${window.home}`)).stdout
      .split('\n')
      .filter(Boolean);

  /** Has the agent run a command in a turn of its own, and gives the output. */
  async function agentRuns(command: string) {
    script.add(runCommand(`{ ${command}; } > /tmp/output 2>&1`, 'LOW'), { text: 'Done.' });
    await conversation.send({ text: script.prompt('Go on') });
    assert.equal(await conversation.settled(), 'idle');
    return String(await conversation.backend.server!.shell.readFile('/tmp/output'));
  }

  before(async () => {
    writeFileSync(join(outside, 'marker'), 'outside-marker');
    repository.write({ '.env': 'ignored-marker', '.env.listed': 'listed' });
    chmodSync(repository.root, 0o700);
    window = await containerWindow({ settings: { folders: { [agent.command[2]]: 'write' }, memoryMegabytes: 3000 } });
    script = (await scriptedModel()).script({ text: 'Ready.' });
    conversation = await window.conversations.start({
      prompt: script.prompt('Hello'),
      folder: repository.root,
      where: 'container',
    });
    assert.equal(await conversation.settled(), 'idle');
  });

  it('reaches a model on the host’s loopback, asks nothing, and makes files that the user owns', async () => {
    const { directory, approvals, place } = conversation.summary;
    assert.deepEqual([approvals, place, conversation.backend.kind], ['never', 'container', 'container']);
    script.add(createFile(join(directory, 'new.txt'), 'made inside\n'), { text: 'Made it.' });
    await conversation.send({ text: script.prompt('Make a file') });
    assert.equal(await conversation.settled(), 'idle');
    assert.equal(statSync(join(directory, 'new.txt')).uid, process.getuid!());
    assert.deepEqual(
      (await (await conversation.checkout())!.changes()).map(({ path }) => path),
      ['new.txt'],
    );
    assert.equal(repository.has('new.txt'), false);
    assert.equal(window.backends.managed.server, undefined);
  });

  it('has no capabilities, the user’s limits, and a port on loopback that wants a key', async () => {
    const [{ HostConfig, Config }] = JSON.parse((await window.podman.run('inspect', ...(await containers()))).stdout);
    const { Memory, PidsLimit, NanoCpus, PortBindings } = HostConfig;
    assert.deepEqual([Memory, PidsLimit, NanoCpus > 0], [3000 * 2 ** 20, 1024, true]);
    assert.deepEqual(
      Object.values(PortBindings)
        .flat()
        .map(({ HostIp }) => HostIp),
      ['127.0.0.1'],
    );
    assert.equal(Config.User, `${process.getuid!()}:${process.getgid!()}`);
    const { client, shell } = conversation.backend.server!;
    assert.match(String(await shell.readFile('/proc/self/status')), /CapBnd:\s0+\n[^]*NoNewPrivs:\s1/);
    assert.equal((await fetch(`${client.host}/api/settings`)).status, 401);
  });

  it('reads no file outside its clone, no ignored file unless listed, and no other port of the host', async () => {
    const other = createServer((_, response) => response.end('port-marker')).listen(0, '127.0.0.1');
    await once(other, 'listening');
    const ask = `fetch('http://127.0.0.1:${other.address().port}').then((r) => r.text()).then(console.log, () => console.log('refused'))`;
    const files = [
      `${outside}/marker`,
      repository.path('.env'),
      '.env',
      repository.path('.git/config'),
      filesOf().record.path,
    ];
    const output = await agentRuns(`cat ${files.join(' ')} .env.listed; node -e "${ask}"`).finally(() => other.close());
    assert.equal(output.match(/No such file/g)?.length, files.length);
    assert.match(output, /listedrefused\n$/);
  });

  it('shows no key of the server to the agent or in a terminal, which is a real TTY', async () => {
    const keys = [(await filesOf().run.read())!.key, (await filesOf().record.read())!.encryptionKey];
    const terminal = await conversation.backend.terminal(conversation.summary.directory);
    let screen = '';
    terminal.output.on('data', (text) => (screen += text));
    await terminal.resize(111, 33);
    terminal.input.write('env; stty size; echo "end-$?"\n');
    await until(() => screen.includes('end-0'), 'the terminal to answer');
    assert.match(screen, /33 111/);
    await Promise.all([terminal.hangUp(), once(terminal.output, 'end')]);
    const seen = screen + (await agentRuns('env; cat /run/agent-canvas/* /proc/1/environ'));
    assert.match(seen, /AGENT_CANVAS_HOME/);
    for (const key of keys) assert.ok(!seen.includes(key));
  });

  it('cannot make the host’s git run a command, and its commits still reach the user’s repository', async () => {
    const { directory, branch } = conversation.summary;
    // Inside, that folder does not exist, so only a git on the host could leave this file.
    const touch = `touch ${outside}/ran; cat`;
    const output = await agentRuns(
      [
        'git add -A && git commit -qm "Made inside"',
        `for key in core.fsmonitor filter.x.clean filter.x.smudge diff.external; do git config $key '${touch}'; done`,
        'mkdir -p .git/hooks; echo "* filter=x" > .gitattributes; echo two >> a.txt',
        `for hook in post-index-change reference-transaction; do echo '${touch}' > .git/hooks/$hook; chmod +x .git/hooks/$hook; done`,
        `touch ${repository.path('.git/objects/planted')}`,
      ].join('; '),
    );
    assert.match(output, /Read-only file system/);
    const checkout = (await conversation.checkout())!;
    assert.equal((await checkout.changes()).length, 3);
    await readGit({ backend: conversation.backend, shell: window.shell, directory, folder: repository.root }, 'diff');
    await checkout.reject('a.txt');
    assert.deepEqual((await checkout.land()).conflicts, []);
    repository.git('status');
    assert.equal(repository.read('new.txt'), 'made inside\n');
    assert.match(repository.git('log', '--format=%s', branch!), /Made inside/);
    assert.deepEqual(readdirSync(outside), ['marker']);
  });

  it('keeps its agent and checkout, whatever its server comes to say of them', async () => {
    const { conversations } = conversation.backend.server!.client;
    const { tags } = await conversations.getConversation(conversation.id);
    const changed = {
      canvasagent: 'Claude Code',
      canvascheckout: 'other',
      canvasplace: 'folder',
      canvasfolder: outside,
    };
    await conversations.updateConversation(conversation.id, { tags: { ...tags, ...changed } });
    await conversation.rename('Renamed');
    const { agent, checkout, place, folder } = conversation.summary;
    assert.deepEqual([agent, checkout, place, folder], ['OpenHands', conversation.id, 'container', repository.root]);
  });

  it('ends its whole tree of processes when stopped, and is then listed and read in a new window with nothing started', async () => {
    const word = `orphan-${conversation.id}`;
    const isAlive = () =>
      readdirSync('/proc').some(
        (pid) =>
          /^\d+$/.test(pid) &&
          existsSync(`/proc/${pid}`) &&
          readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(word),
      );
    await agentRuns(`(node -e "setInterval(() => {}, 1000)" ${word} &); echo late > late.txt`);
    await until(isAlive, 'the grandchild');
    await conversation.backend.stop();
    await until(() => !isAlive(), 'the grandchild to end');

    await window.close();
    window = await containerWindow(window);
    conversation = window.conversations.get(conversation.id);
    assert.match(await conversation.markdown(), /Made it\./);
    assert.deepEqual(
      (await (await conversation.checkout())!.changes()).map(({ path }) => path),
      ['late.txt'],
    );
    assert.deepEqual([conversation.backend.state.name, await containers()], ['stopped', []]);
  });

  it('starts again at the next message, in a clone that was archived meanwhile, and another window follows', async () => {
    await (await conversation.checkout())!.archive();
    const other = await containerWindow(window);
    assert.equal(await agentRuns('cat late.txt'), 'late\n');
    assert.match(JSON.stringify(script.requests.at(-1)), /Made it\./);
    await until(() => other.conversations.get(conversation.id).backend.server, 'the other window to join');
    assert.equal((await containers()).length, 1);
    await other.close();
  });

  it('names a program that the image lacks, and keeps the container', async () => {
    const handing = handOff(window.conversations, conversation, {
      agent: { command: ['/opt/none'] },
      purpose: 'review',
    });
    await assert.rejects(handing, /The container has no program “\/opt\/none”/);
    assert.equal((await containers()).length, 1);
  });

  it('is shared by a hand-off, and goes with the last of them, whose unlanded work stays on a branch', async () => {
    const heir = await handOff(window.conversations, conversation, { agent, purpose: 'continue' });
    assert.equal(await heir.settled(), 'idle');
    assert.equal(heir.backend, conversation.backend);
    const files = filesOf();
    assert.deepEqual(await window.conversations.delete(conversation.id), {});
    assert.equal((await containers()).length, 1);

    const { keptOn } = await window.conversations.delete(heir.id);
    assert.match(repository.git('show', `${keptOn}:late.txt`), /late/);
    assert.deepEqual([await containers(), existsSync(files.folder), existsSync(files.record.path)], [[], false, false]);
    assert.deepEqual(window.backends.all(), [window.backends.managed]);
    assert.deepEqual(readdirSync(outside), ['marker']);
  });
});
