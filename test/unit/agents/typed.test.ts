import assert from 'node:assert/strict';
import { homedir } from 'node:os';
import * as fc from 'fast-check';
import { join } from 'shlex';
import { parseCommand, programName } from '../../../extension/agents/profiles/command-line';
import { readEnvFile } from '../../../extension/agents/secrets/env-file';
import { cleanKey, cleanUrl } from '../../../extension/agents/typed';

describe('A command as people type it', () => {
  const cases = {
    '  npx  -y my-agent@1.2 --acp\r\n': ['npx', '-y', 'my-agent@1.2', '--acp'],
    '$ "/opt/My Agent/run" --name=\'a b\' ""': ['/opt/My Agent/run', '--name=a b', ''],
    '/opt/My\\ Agent/ação \\\r\n  --acp': ['/opt/My Agent/ação', '--acp'],
    'agent --title “two words”': ['agent', '--title', 'two words'],
    '& "C:\\Program Files\\agent\\run.exe" .\\new\\conf.json': [
      'C:\\Program Files\\agent\\run.exe',
      '.\\new\\conf.json',
    ],
    '\\\\server\\share\\agent.exe --acp': ['\\\\server\\share\\agent.exe', '--acp'],
    '~/bin/agent': [`${homedir()}/bin/agent`],
    "sh -c 'cd /x && agent | tee $LOG'": ['sh', '-c', 'cd /x && agent | tee $LOG'],
  };
  for (const [typed, command] of Object.entries(cases)) {
    it(`reads ${JSON.stringify(typed)}`, () => assert.deepEqual(parseCommand(typed).command, command));
  }

  it('takes leading assignments as its environment', () => {
    assert.deepEqual(parseCommand('A=1 B="x=y z" agent C=2'), {
      command: ['agent', 'C=2'],
      env: { A: '1', B: 'x=y z' },
    });
  });

  it('refuses what only a shell could do, an open quote, and nothing at all', () => {
    assert.throws(() => parseCommand('cd x && agent'), /not run by a shell.*&/);
    assert.throws(() => parseCommand('$HOME/agent'), /not run by a shell/);
    assert.throws(() => parseCommand('agent "a b'), /never closed/);
    assert.throws(() => parseCommand(' A=1 '), /Enter the command/);
  });

  it('reads back the line that the form shows for a saved command', () => {
    const word = fc.string({ unit: fc.constantFrom('a', 'é', ' ', '"', "'", '\\', 'C:\\', '$x', '|', '&', '=', '#') });
    const readsBack = (words) => assert.deepEqual(parseCommand(join(['agent', ...words])).command, ['agent', ...words]);
    return fc.assert(fc.property(fc.array(word), readsBack), { seed: 1, numRuns: 500 });
  });

  it('is named for the agent and not for what launches it', () => {
    assert.equal(programName(['npx', '-y', '@scope/my-agent@1.2']), 'my-agent');
    assert.equal(programName(['C:\\node\\node.exe', 'C:\\tools\\helper.mjs', '--acp']), 'helper');
  });
});

describe('A pasted key or address', () => {
  it('loses what came along with it', () => {
    for (const pasted of [
      'sk-dummy=\r\n',
      '\uFEFF "sk-dummy=" ',
      'Bearer sk-dummy=',
      'export OPENAI_API_KEY="sk-dummy="',
    ]) {
      assert.equal(cleanKey(pasted), 'sk-dummy=');
    }
    assert.equal(cleanUrl(' https://example.com/v1/chat/completions/\n'), 'https://example.com/v1');
  });

  it('is refused when it cannot work, without being repeated', () => {
    assert.throws(
      () => cleanKey('sk-dummy…end'),
      ({ message }) => /Copy it again/.test(message) && !message.includes('sk-'),
    );
    assert.throws(() => cleanUrl('localhost:11434'), /http:\/\//);
    assert.throws(() => cleanUrl('https://me:dummy@example.com'), /password/);
  });
});

describe('A .env file', () => {
  const text = [
    'FIRST=plain # a comment',
    '# NOT=this',
    'export QUOTED="a # b"',
    "SPACED = 'ação $HOME'",
    'URL=https://example.com/?a=b',
    'PEM="line one',
    'line two"',
    'EMPTY=',
    'dotted.name=x',
  ].join('\n');
  const expected = {
    secrets: Object.entries({
      FIRST: 'plain',
      QUOTED: 'a # b',
      SPACED: 'ação $HOME',
      URL: 'https://example.com/?a=b',
      PEM: 'line one\nline two',
    }).map(([name, value]) => ({ name, value })),
    skipped: ['EMPTY', 'dotted.name'],
  };

  it('reads the same with a byte order mark and CRLF', () => {
    assert.deepEqual(readEnvFile(Buffer.from(text)), expected);
    assert.deepEqual(readEnvFile(Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`)), expected);
  });

  it('names the cause when it cannot be read', () => {
    assert.throws(() => readEnvFile(Buffer.from(text, 'utf16le')), /not UTF-8/);
    assert.throws(() => readEnvFile(Buffer.from(text, 'latin1')), /not UTF-8/);
    assert.throws(() => readEnvFile(Buffer.from('{"A": 1}')), /NAME=value/);
    assert.throws(() => readEnvFile(Buffer.alloc(2 ** 20 + 1, 'a')), /larger than/);
  });
});
