import assert from 'node:assert/strict';
import { join } from 'node:path';
import { createBackends } from '../../../extension/backends/create';
import { LocalShell } from '../../../extension/common/local-shell';
import { Database } from '../../../extension/conversations/library/database';
import { Store } from '../../../extension/conversations/library/store';
import { toListing } from '../../../extension/conversations/listing';
import { fold } from '../../../extension/conversations/rows/fold';
import { Transcript } from '../../../extension/conversations/rows/transcript';
import { features } from '../../support/conversations';
import { runPath, scratchHome } from '../../support/scratch';
import { open } from '../sides/both';
import { Ours } from '../sides/ours';
import { calm, medians, record, samples, timed, typical } from '../support/figures';
import { eventsOf, past, seed, type Past } from '../support/history';
import { inputToPaint } from '../support/screen';

/** A home whose library holds these conversations, as the indexer leaves them. */
async function homeWith(conversations: Past[]): Promise<string> {
  const [from, home] = [await seed(), scratchHome()];
  const database = new Database(join(home, 'library', 'library-1.sqlite'));
  const store = new Store(database);
  const rules = { acp: false, dropped: [] };
  for (const [index, one] of conversations.entries()) {
    const endedAt = Date.now() - index * 60_000;
    const info = { ...from.info, id: one.id, title: one.title, updated_at: new Date(endedAt).toISOString() };
    store.saveListings([{ ...toListing(info, 'local'), indexedAt: endedAt }]);
    const transcript = new Transcript();
    for (const [seq, event] of eventsOf(from, one, endedAt).entries()) fold(transcript, seq, event, rules);
    store.save(one.id, { dropped: [], since: -1, state: transcript.state, rows: [...transcript.slice(0).entries()] });
  }
  database.close();
  return home;
}

describe('library', () => {
  for (const count of [500, 5000]) {
    const setting = `${count.toLocaleString('en')} conversations, ${(count * 100).toLocaleString('en')} events`;

    it(`lists and searches ${setting} with no server`, async () => {
      const all = Array.from({ length: count }, (_, index) => past(`Task ${index}`, 100));
      const home = await homeWith(all);
      const shell = new LocalShell(home);
      const backends = createBackends({ shell, root: runPath('ROOT') });
      const { agents } = await features();
      await calm();
      let window;
      const loading = await timed(async () => (window = await features({ shell, backends, agents })));
      const search = (text: (round: number) => string, hits: number) =>
        typical((round) =>
          timed(async () => assert.equal((await window.conversations.search(text(round))).length, hits)),
        );
      record({ path: `Read the list at activation, ${setting}`, ours: loading, limit: 200 });
      record({
        path: `Search for a rare word, ${setting}`,
        ours: await search((round) => all[round].last, 1),
        limit: 100,
      });
      const common = await search((round) => ['parser', 'cache disk', 'record'][round], count);
      record({ path: `Search for words that all have, ${setting}`, ours: common, limit: 100 });
      await window.close();
      backends.dispose();

      const shown = await samples(async () => {
        const ours = await Ours.window({ env: { AGENT_CANVAS_HOME: home } });
        await calm();
        const { list } = await ours.reveal();
        const canvas = await ours.openCanvas();
        await ours.close();
        return { list, canvas };
      }, Infinity).then(medians);
      record({ path: `Click to list, ${setting}`, ours: shown.list, limit: 200 });
      record({ path: `Open the Canvas, ${setting}`, ours: shown.canvas });
    }).timeout(900_000);
  }

  it('opens 100,000 events with no server', async () => {
    const [small, vast] = [past('Small', 50), past('Vast', 100_000)];
    const ours = await Ours.window({ env: { AGENT_CANVAS_HOME: await homeWith([small, vast]) } });
    await ours.reveal();
    await open(ours, small);
    record({ path: 'Open 100,000 events', ours: await open(ours, vast) });
    record({ path: 'Reach the first of 100,000 events', ours: await ours.reachFirst(vast) });
    await ours.window.execute('agentCanvas.findInChat');
    const { chat } = ours;
    const field = chat.getByRole('textbox', { name: 'Find in this conversation' });
    await field.waitFor();
    const find = async (key: string, text: string) => {
      await calm();
      return inputToPaint(chat, () => field.press(key), chat, { selector: '.find-bar', text });
    };
    record({ path: 'Find in 100,000 events, first key', ours: await find('p', ' of ') });
    record({ path: 'Find in 100,000 events, next key', ours: await find('q', 'No results') });
  }).timeout(900_000);
});
