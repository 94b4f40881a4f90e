import assert from 'node:assert/strict';
import { hideSecret } from '../../../extension/common/mask';
import { toHtml } from '../../../extension/conversations/export';
import { toMarkdown } from '../../../extension/conversations/rows/markdown';

describe('Exports', () => {
  it('mask secrets, and keep output inside its fence', () => {
    hideSecret('dummy-export-key');
    const row = { kind: 'tool', tool: 'command', state: 'done', title: 'env', output: '```\nKEY=dummy-export-key' };
    assert.match(toMarkdown([row], { details: true }), /````\n```\nKEY=<secret-hidden>\n````/);
    assert.doesNotMatch(toMarkdown([row], { details: false }), /KEY/);
  });

  it('leave what an agent wrote as text in HTML', () => {
    const written =
      'A <script><img src=x></script> ![a](http://127.0.0.1/a.png) [b](javascript:alert(1)) [c](https://example.com)';
    const page = toHtml('<b>Title', written);
    assert.doesNotMatch(page, /<script|<img|<b>|href="javascript/);
    assert.match(page, /<a href="https:\/\/example.com">c<\/a>/);
  });
});
