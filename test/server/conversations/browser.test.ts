import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { features } from '../../support/conversations';
import { lastSeen, startTask } from './setup';

describe('The browser tool', () => {
  it('is loaded at its first call, and reads a page', async () => {
    const site = createServer((_, response) =>
      response.setHeader('content-type', 'text/html').end('<h1>Quince and marmalade</h1>'),
    );
    await once(site.listen(0, '127.0.0.1'), 'listening');
    try {
      const url = `http://127.0.0.1:${site.address().port}/`;
      const { conversation, script } = await startTask(
        await features(),
        () => [
          { tools: [{ name: 'browser_navigate', args: { url, security_risk: 'LOW' } }] },
          { tools: [{ name: 'browser_get_content', args: { security_risk: 'LOW' } }] },
          { text: 'Read.' },
        ],
        { approvals: 'never' },
      );
      assert.equal(await conversation.settled(), 'idle');
      assert.match(lastSeen(script), /Quince and marmalade/);
    } finally {
      site.close().closeAllConnections();
    }
  });
});
