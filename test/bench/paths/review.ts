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

/** One turn: the agent changes 500 files, and then writes some more, each when it is let go. */
async function agentIn(repository: Repository, count = 3) {
  const holds = Array.from({ length: count + 1 }, () => new Hold());
  const writes = holds.map((hold, round) => ({
    hold,
    ...(round < count ? createFile(repository.path(newFile(round)), `Written${round}\n`) : { text: 'Done.' }),
  }));
  const script = (await scriptedModel()).script(
    runCommand(`sed -i s/Module/Changed/ src/part[0-${CHANGED / 100 - 1}]/*`),
    ...writes,
  );
  return { repository, script, holds };
}

type Agent = Awaited<ReturnType<typeof agentIn>>;

const writeToListed = ({ repository, holds }: Agent, frame: Frame, listed: (name: string) => Sight, first = 0) =>
  typical(async (sample) => {
    const round = first + sample;
    await holds[round].reached;
    await calm();
    const painted = await expect(frame, listed(newFile(round)));
    holds[round].release();
    return (await painted()) - statSync(repository.path(newFile(round))).mtimeMs;
  }, Infinity);

/** Ends the turn, and clicks the first new file's row. */
async function firstDiff({ holds }: Agent, frame: Frame, row: Locator) {
  holds.at(-1)!.release();
  await calm();
  return inputToPaint(frame, () => row.click(), frame, { selector: '.view-line', text: 'Written0' });
}

describe('review', () => {
  it('lists a change among 500 in 20,000 files, and shows its diff', async () => {
    const repository = largeRepository(20_000);

    const ours = await inOurs(
      async ({ window, list, chat }) => {
        const agent = await agentIn(repository, 6);
        const task = { prompt: agent.script.prompt(), where: 'folder' as const, approvals: 'never' as const };
        await window.evaluate(async ({ api }, given) => (await api.start(given)).show(), task);
        await agent.holds[0].reached;
        await chat.getByRole('button', { name: `${CHANGED} files` }).click();
        await chat.locator('.changed-files').waitFor();
        const listing = await writeToListed(agent, chat, (text) => ({
          selector: '.changed-files',
          text,
          inView: true,
        }));
        await window.execute('workbench.view.scm');
        await list.locator(ROW, { hasText: 'file0.txt' }).first().waitFor();
        const inSourceControl = await writeToListed(agent, list, (text) => ({ selector: ROW, text, inView: true }), 3);
        const diff = await firstDiff(agent, list, list.locator(ROW, { hasText: newFile(0) }));
        return { listing, inSourceControl, diff };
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
      return {
        listing: await writeToListed(agent, list, (text) => ({ selector: byId('diff-change-list'), text })),
        diff: await firstDiff(agent, list, page.getByTestId('file-diff-viewer-outer').getByText(newFile(0))),
      };
    }, `/conversations/${id}`);

    record({
      path: 'Write to listed change, 20,000 files',
      ours: ours.listing,
      peer: peer.listing,
      target: 6,
      limit: 500,
    });
    record({
      path: 'The same, in the editor’s Source Control',
      ours: ours.inSourceControl,
      peer: peer.listing,
      target: 6,
      limit: 500,
    });
    record({ path: 'First diff', ours: ours.diff, peer: peer.diff, target: 4 });
  }).timeout(900_000);
});
