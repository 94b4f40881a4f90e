import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Frame, Locator } from 'playwright-core';
import { peerFolder } from '../../../config/scripts/peer.mjs';
import { scriptedModel } from '../../support/model';
import { createFile, runCommand } from '../../support/openhands-tools';
import type { Repository } from '../../support/repository';
import { Hold } from '../../support/script';
import { until } from '../../support/until';
import { byId, inCanvas } from '../sides/canvas';
import { canvasStack } from '../sides/canvas-stack';
import { inOurs, ROW } from '../sides/ours';
import { say } from '../sides/side';
import { calm, record, typical } from '../support/figures';
import { CHANGED, largeRepository } from '../support/large-repository';
import { expect, inputToPaint, type Sight } from '../support/screen';

/** Agent Canvas lists only 100 changes, so the new files come first by name and by age. */
const newFile = (round: number) => `a-new-${round}.txt`;

/** One turn: the agent changes 500 files, and then writes three more, each when it is let go. */
async function agentIn(repository: Repository) {
  const holds = Array.from({ length: 4 }, () => new Hold());
  const writes = holds.map((hold, round) => ({
    hold,
    ...(round < 3 ? createFile(repository.path(newFile(round)), `Written${round}\n`) : { text: 'Done.' }),
  }));
  const script = (await scriptedModel()).script(
    runCommand(`sed -i s/Module/Changed/ src/part[0-${CHANGED / 100 - 1}]/*`),
    ...writes,
  );
  return { repository, script, holds };
}

interface Changes {
  frame: Frame;
  listed: (name: string) => Sight;
  row: (name: string) => Locator;
}

async function measure({ repository, holds }: Awaited<ReturnType<typeof agentIn>>, { frame, listed, row }: Changes) {
  const listing = await typical(async (round) => {
    await holds[round].reached;
    await calm();
    const painted = await expect(frame, listed(newFile(round)));
    holds[round].release();
    return (await painted()) - statSync(repository.path(newFile(round))).mtimeMs;
  }, Infinity);
  holds[3].release();
  await calm();
  const diff = await inputToPaint(frame, () => row(newFile(0)).click(), frame, {
    selector: '.view-line',
    text: 'Written0',
  });
  return { listing, diff };
}

describe('review', () => {
  it('lists a change among 500 in 20,000 files, and shows its diff', async () => {
    const repository = largeRepository(20_000);

    const ours = await inOurs(
      async ({ window, list }) => {
        const agent = await agentIn(repository);
        const task = { prompt: agent.script.prompt(), where: 'folder' as const, approvals: 'never' as const };
        await window.evaluate(async ({ api }, given) => (await api.start(given)).show(), task);
        await agent.holds[0].reached;
        await window.execute('workbench.view.scm');
        await list.locator(ROW, { hasText: 'file0.txt' }).first().waitFor();
        return measure(agent, {
          frame: list,
          listed: (text) => ({ selector: ROW, text, inView: true }),
          row: (name) => list.locator(ROW, { hasText: name }),
        });
        // Git's own list has the same rows, and must not be taken for ours.
      },
      { folder: repository.root, settings: { 'git.enabled': false } },
    );

    repository.git('reset', '--hard', '--quiet');
    repository.git('clean', '--force');
    const [agent, { api }, { llm }] = [await agentIn(repository), await canvasStack(), await scriptedModel()];
    const { id } = await api<{ id: string }>('POST', '/api/conversations', {
      agent: {
        kind: 'Agent',
        llm: { ...llm, usage_id: 'agent' },
        tools: [{ name: 'terminal' }, { name: 'file_editor' }],
      },
      workspace: { kind: 'LocalWorkspace', working_dir: repository.root },
      autotitle: false,
    });
    await say(api, id, agent.script.prompt());
    await agent.holds[0].reached;
    const peer = await inCanvas(async ({ page, list }) => {
      // It loads its diff editor from a CDN, for which the disk stands in.
      await page.route('https://cdn.jsdelivr.net/npm/monaco-editor@*/**', (route) =>
        route.fulfill({
          path: join(
            peerFolder,
            'node_modules/monaco-editor',
            route
              .request()
              .url()
              .replace(/^.*@[^/]+/, ''),
          ),
        }),
      );
      await page.getByTestId('right-panel-toggle').click();
      await page.getByTestId('conversation-tab-commits').click();
      const toggle = page.getByTestId('uncommitted-changes-row-toggle');
      await until(
        async () =>
          (await page.getByTestId('file-diff-viewer-outer').count()) > 0 ||
          ((await toggle.getAttribute('aria-expanded')) === 'false' && toggle.click()),
        'its list of changes',
      );
      return measure(agent, {
        frame: list,
        listed: (text) => ({ selector: byId('diff-change-list'), text }),
        row: (name) => page.getByTestId('file-diff-viewer-outer').getByText(name),
      });
    }, `/conversations/${id}`);

    record({
      path: 'Write to listed change, 20,000 files',
      ours: ours.listing,
      peer: peer.listing,
      target: 6,
      limit: 500,
    });
    record({ path: 'First diff', ours: ours.diff, peer: peer.diff, target: 4 });
  }).timeout(900_000);
});
