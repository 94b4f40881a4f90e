import assert from 'node:assert/strict';
import { INTEGRATION_CATALOG } from '@openhands/extensions/integrations';
import * as fc from 'fast-check';
import { parseSource } from '../../../extension/customization/addons/source';
import { conceal, reveal } from '../../../extension/customization/mcp/conceal';
import { checkedName, fromDraft } from '../../../extension/customization/mcp/draft';
import { mcpOffers } from '../../../extension/customization/mcp/offers';
import { emptyMcpDraft } from '../../../extension/protocol/mcp';
import { joinWords, splitWords } from '../../../webview/settings/mcp/command-line';

describe('what is typed into the customization pages', () => {
  it('reads each way to name a source', () => {
    const cases = {
      ' owner/repo\n': ['github:owner/repo'],
      'github.com/owner/repo#v2': ['https://github.com/owner/repo', 'v2'],
      'github.com/owner/repo/tree/v%C3%A9/100%': ['https://github.com/owner/repo', 'vé', '100%'],
      'https://github.com/owner/repo?tab=readme-ov-file#usage': ['https://github.com/owner/repo'],
      'https://github.com/owner/repo#readme': ['https://github.com/owner/repo'],
      'git@example.com:owner/repo.git#:kit/a': ['git@example.com:owner/repo.git', undefined, 'kit/a'],
      'https://github.com/owner/repo/tree/main/skills/a%20b': ['https://github.com/owner/repo', 'main', 'skills/a b'],
      'https://gitlab.com/group/sub/repo/-/blob/v1/a/SKILL.md?plain=1': [
        'https://gitlab.com/group/sub/repo',
        'v1',
        'a',
      ],
      '"C:\\My Skills\\C#"': ['C:\\My Skills\\C#'],
    };
    for (const [typed, [source, ref, folder]] of Object.entries(cases)) {
      const parsed = parseSource(typed);
      assert.deepEqual([parsed.source, parsed.ref, parsed.repo_path], [source, ref, folder]);
    }
    assert.throws(() => parseSource(' '), { code: 'bad-source' });
  });

  it('splits a command line at spaces outside quotes, keeping backslashes', () => {
    assert.deepEqual(splitWords(` "C:\\Program Files\\a.exe"  --name='a b' it's\n`), [
      'C:\\Program Files\\a.exe',
      '--name=a b',
      "it's",
    ]);
  });

  it('shows any arguments as a line that reads back the same', async () => {
    const word = fc.string({ unit: fc.constantFrom('a', ' ', '"', "'", '\\', 'é') });
    await fc.assert(fc.property(fc.array(word), (words) => assert.deepEqual(splitWords(joinWords(words)), words)));
  });

  it('hides what looks like a credential and nothing else, and refuses half an edit of it', () => {
    const plain = [
      '-y',
      '@scope/server-auth@1.2.0',
      '/home/me/keys',
      '--no-auth',
      '--port',
      '80',
      'https://example.com/mcp',
    ];
    assert.deepEqual(conceal(plain, []), plain);
    const words = ['--token=abc', 'Authorization: Bearer abc', 'https://example.com/s/a1b2c3d4e5f6a1b2c3d4e5f6/mcp'];
    assert.deepEqual(conceal(words, []), ['--token=••••••1', '••••••2', 'https://example.com/••••••3']);
    assert.throws(() => reveal(['https://example.org/••••••3'], words, []), /type all of it again/);
  });

  it('refuses a server that could not work, and says why', () => {
    const refuses = (fields, message) =>
      assert.throws(() => fromDraft({ ...emptyMcpDraft, ...fields }, undefined, []), message);
    const remote = { transport: 'http', url: 'https://example.com' };
    refuses({}, /Enter the command/);
    refuses({ ...remote, url: 'example.com' }, /must start with http/);
    refuses({ ...remote, auth: 'bearer' }, /Enter the token/);
    refuses({ ...remote, values: [{ name: 'A', value: 'b\r\nC: d' }] }, /line break/);
    refuses(
      { ...remote, auth: 'oauth', values: [{ name: 'authorization', value: 'b' }] },
      /Remove the Authorization header/,
    );
    refuses({ command: 'a', values: [{ name: 'KEY', required: true }] }, /KEY needs a value/);
    assert.throws(() => checkedName('a/b'), /letters/);
  });

  it('can save every server of the catalogue once its credentials are filled in', () => {
    const drafts = mcpOffers(INTEGRATION_CATALOG).flatMap(({ ways }) => ways.map(({ draft }) => draft));
    assert.ok(drafts.length > 50);
    for (const draft of drafts) {
      const filled = { ...draft, secret: 'dummy', values: draft.values.map((entry) => ({ ...entry, value: 'dummy' })) };
      assert.equal(checkedName(draft.name), draft.name);
      assert.equal(fromDraft(filled, undefined, []).transport, draft.transport);
    }
  });
});
