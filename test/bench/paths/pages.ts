import type { Frame, Locator } from 'playwright-core';
import { inCanvas } from '../sides/canvas';
import { inOurs } from '../sides/ours';
import { calm, medians, record, samples } from '../support/figures';
import { inputToPaint } from '../support/screen';

/** Each product's way to a page, and words that the page has only once its data has come. */
const PAGES = {
  Automations: { ours: ['Automations', 'Start from a template'], peer: ['/automations', 'No automations configured'] },
  Models: { ours: ['Settings', 'openai/scripted'], peer: ['/settings/llm', 'openai/scripted'] },
  Agents: { ours: ['Agents', 'Uses Scripted'], peer: ['/settings/agents', 'defaultscripted'] },
  Secrets: { ours: ['Secrets', 'No secrets yet'], peer: ['/settings/secrets', 'OPENHANDS_AUTOMATION_API_KEY'] },
  'MCP servers': { ours: ['MCP servers', 'Search code, manage'], peer: ['/mcp', 'Search code, manage'] },
  Skills: { ours: ['Skills', 'Import an existing skill'], peer: ['/skills', 'Import an existing skill'] },
};

async function visitAll(frame: Frame, side: 'ours' | 'peer', entrance: (name: string) => Locator) {
  const taken: Record<string, number> = {};
  for (const [page, ways] of Object.entries(PAGES)) {
    const [name, text] = ways[side];
    await calm();
    taken[page] = await inputToPaint(frame, () => entrance(name).click(), frame, { selector: 'body', text });
  }
  return taken;
}

describe('pages', () => {
  it('goes to the automations and to each page of settings for the first time', async () => {
    const ours = await inOurs(({ window }) =>
      samples(async () => {
        await window.execute('agentCanvas.openCanvas');
        const panel = await window.panel();
        const taken = await visitAll(panel, 'ours', (name) => panel.getByRole('tab', { name, exact: true }));
        await window.execute('workbench.action.closeAllEditors');
        return taken;
      }, Infinity).then(medians),
    );
    const peer = await inCanvas((canvas) =>
      samples(async () => {
        await canvas.load();
        return visitAll(canvas.list, 'peer', (path) => canvas.page.locator(`a[href="${path}"]:visible`).first());
      }, Infinity).then(medians),
    );
    for (const page of Object.keys(PAGES)) record({ path: `Go to ${page}`, ours: ours[page], peer: peer[page] });
  }).timeout(900_000);
});
