import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import defaults from '../../config/defaults.json';
import { coalesce } from '../common/coalesce';
import { Emitter } from '../common/events';
import { Lifetime } from '../common/lifetime';
import type { Overlap } from '../protocol/board';
import type { Summary } from '../protocol/conversation';
import type { Conversations } from './conversations';

const REST_MS = 1500;

const hasWork = (summary?: Summary) => Boolean(summary?.changes?.files || summary?.unlanded) && !summary!.archived;

/** The same for as long as a checkout's work is, as far as a summary can tell. */
const versionOf = ({ id, changes, turnEndedAt }: Summary) => JSON.stringify([id, changes, turnEndedAt]);

/** Finds the checkouts of one repository whose work would conflict when both land. */
export class Overlaps extends Lifetime {
  private readonly changes = new Emitter<string>();
  readonly onDidChange = this.changes.event;
  private found = new Map<string, Overlap[]>();
  private compared = new Map<string, string[]>();

  constructor(private readonly conversations: Conversations) {
    super();
    this.add(
      conversations.onDidChange(({ current, previous }) => (hasWork(current) || hasWork(previous)) && this.compare()),
    );
  }

  of(conversation: string): Overlap[] | undefined {
    return this.found.get(conversation);
  }

  private *pairs(): Generator<[Summary, Summary]> {
    const candidates = this.conversations.summaries().filter(hasWork);
    const newest = candidates.sort((a, b) => b.updatedAt - a.updatedAt).slice(0, defaults.limits.overlapCheckouts);
    for (const [index, a] of newest.entries()) {
      for (const b of newest.slice(index + 1)) {
        // Rivals in a race are meant to overlap, and only one of them lands.
        const rivals = a.race && a.race === b.race;
        if (a.folder === b.folder && a.directory !== b.directory && !rivals) yield [a, b];
      }
    }
  }

  private readonly compare = coalesce('Looking for overlaps', async () => {
    const found = new Map<string, Overlap[]>();
    const compared = new Map<string, string[]>();
    for (const pair of this.pairs()) {
      const key = pair.map(versionOf).sort().join();
      const paths = this.compared.get(key) ?? (await this.conflictsOf(pair).catch(() => []));
      compared.set(key, paths);
      if (paths.length === 0) continue;
      for (const [own, other] of [pair, pair.toReversed()] as (typeof pair)[]) {
        found.set(own.id, [...(found.get(own.id) ?? []), { conversation: other.id, title: other.title, paths }]);
      }
    }
    const before = this.found;
    this.found = found;
    this.compared = compared;
    for (const id of new Set([...before.keys(), ...found.keys()])) {
      if (!isDeepStrictEqual(before.get(id), found.get(id))) this.changes.fire(id);
    }
    await sleep(REST_MS, undefined, { ref: false });
  });

  private async conflictsOf(pair: Summary[]): Promise<string[]> {
    const [a, b] = await Promise.all(pair.map(({ id }) => this.conversations.get(id).checkout()));
    return a && b && a.shell === b.shell ? a.conflictsWith(b) : [];
  }
}
