import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { AgentServerClient } from '@openhands/typescript-client/clients';
import { Companions } from '../../../extension/backends/companions';
import { RemoteShell } from '../../../extension/backends/remote/remote-shell';
import type { Connection } from '../../../extension/backends/server/connection';
import { exclusively } from '../../../extension/common/lock';
import { isAlive } from '../../support/processes';
import { Relay } from '../../support/relay';
import { runPath, scratchFolder } from '../../support/scratch';
import { sharedServer } from '../../support/server';
import { until } from '../../support/until';

describe('a shell over the server’s API', () => {
  let relay: Relay;
  let client: AgentServerClient;
  let shell: RemoteShell;
  let folder: string;

  beforeEach(async () => {
    const { address } = (await sharedServer()) as Connection;
    relay = await Relay.to(address.url);
    client = new AgentServerClient({ host: relay.url, apiKey: address.key });
    shell = new RemoteShell(client, scratchFolder("it's home"));
    folder = scratchFolder('ação $x');
  });
  afterEach(async () => {
    await until(() => readdirSync(join(shell.home, 'tmp')).length === 0, 'the runs to clean up');
    relay.close();
  });

  it('passes any argument and any bytes through unchanged, in one round trip', async () => {
    const words = ['', ' a  b ', "it's", '"$HOME" `id` $(id) ; \\', 'line\nbreak', '-n', '*', 'ação 日本'];
    const input = randomBytes(20_000);
    const script = 'printf "%s\\0" "$@" "$PWD" "$ADDED" "${HOME-unset}"; cat; echo warning >&2; exit 3';
    const result = await shell.run(['sh', '-c', script, 'sh', ...words], {
      input,
      cwd: folder,
      env: { ADDED: "a'b", HOME: undefined },
    });
    const stdout = Buffer.concat([Buffer.from([...words, folder, "a'b", 'unset', ''].join('\0')), input]);
    assert.deepEqual(result, { code: 3, stdout, stderr: 'warning\n' });
    assert.equal(relay.requests.length, 1);
  });

  it('carries megabytes both ways, and a command line too long for one request', async () => {
    const input = randomBytes(3_000_000);
    assert.ok(input.equals((await shell.run(['cat'], { input })).stdout));
    const names = Array.from({ length: 20_000 }, (_, index) => `file-${index}`);
    assert.equal((await shell.run(['echo', ...names])).stdout.toString(), `${names.join(' ')}\n`);
  });

  it('gives 127 for a missing program, and runs nothing in a missing folder', async () => {
    assert.equal((await shell.run(['no-such-program'])).code, 127);
    const marker = join(folder, 'ran');
    assert.notEqual((await shell.run(['touch', marker], { cwd: join(folder, 'missing') })).code, 0);
    assert.equal(existsSync(marker), false);
  });

  it('waits for a long command in several requests', async () => {
    const patient = new RemoteShell(client, shell.home, 1);
    const running = patient.run(['sh', '-c', 'until [ -e go ]; do sleep 0.05; done; echo late'], { cwd: folder });
    await until(() => relay.requests.length >= 3);
    writeFileSync(join(folder, 'go'), '');
    assert.equal((await running).stdout.toString(), 'late\n');
  });

  it('ends a cancelled command on the server', async () => {
    const cancellation = new AbortController();
    const running = shell.run(['sh', '-c', 'echo $$ > pid; exec sleep 600'], {
      cwd: folder,
      signal: cancellation.signal,
    });
    const pid = await until(() => Number(readFileSync(join(folder, 'pid'), 'utf8')));
    cancellation.abort();
    await assert.rejects(running, { name: 'AbortError' });
    await until(() => !isAlive(pid));
  });

  it('saves through a link and keeps the mode, and removes a link without following it', async () => {
    const [script, link] = [join(folder, 'run.sh'), join(folder, 'link')];
    writeFileSync(script, 'old');
    chmodSync(script, 0o750);
    symlinkSync(script, link);
    await shell.writeFile(link, '\ufeffnew\r\n');
    assert.equal(String(await shell.readFile(script)), '\ufeffnew\r\n');
    assert.deepEqual([statSync(script).mode & 0o777, lstatSync(link).isSymbolicLink()], [0o750, true]);
    assert.equal(await shell.readFile(join(folder, 'missing')), undefined);
    await assert.rejects(shell.writeFile(folder, 'x'), /is a folder/);

    const holder = scratchFolder();
    mkdirSync(join(holder, 'tree'));
    symlinkSync(folder, join(holder, 'tree', 'inner'));
    symlinkSync(folder, join(holder, 'outer'));
    await shell.remove(join(holder, 'tree'));
    await shell.remove(join(holder, 'outer/'));
    assert.deepEqual([readdirSync(holder), existsSync(script)], [[], true]);
  });

  it('keeps private files and keys out of the server’s log of commands', async () => {
    const secret = 'dummy-secret-of-twelve!!';
    await shell.writeFile(join(folder, 'private'), secret, 0o600);
    const { stdout } = await shell.run(['sh', '-c', 'printf %s "$API_TOKEN" | wc -c'], { env: { API_TOKEN: secret } });
    const log = JSON.stringify(
      await client.bash.searchEvents({ kind__eq: 'BashCommand', sort_order: 'TIMESTAMP_DESC', limit: 100 }),
    );
    assert.ok(log.includes('$run/script') && !log.includes(secret) && !log.includes(btoa(secret)));
    assert.deepEqual([Number(stdout), statSync(join(folder, 'private')).mode & 0o777], [secret.length, 0o600]);
  });

  it('reads a file as it takes a lock, and leaves no lock behind if it cannot', async () => {
    const locked = (read) => exclusively(shell, join(folder, 'it'), async (bytes) => bytes?.toString(), { read });
    writeFileSync(join(folder, 'full'), '0 ação\n');
    writeFileSync(join(folder, 'empty'), '');
    const found = [];
    for (const name of ['full', 'empty', 'missing']) found.push(await locked(join(folder, name)));
    assert.deepEqual(found, ['0 ação\n', '', undefined]);
    await assert.rejects(locked(folder), /directory/);
    assert.equal(existsSync(join(folder, 'it.lock')), false);
  });

  it('copies a companion there', async () => {
    const [launcher] = await new Companions(runPath('ROOT')).command(shell, 'gate');
    assert.equal(launcher, join(shell.home, 'companions', 'launch'));
    const built = readFileSync(join(runPath('ROOT'), 'dist', 'companion', 'gate.js'));
    assert.ok(built.equals(readFileSync(join(shell.home, 'companions', 'gate.js'))));
  });
});
