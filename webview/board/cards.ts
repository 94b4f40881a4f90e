import { useSyncExternalStore } from 'react';
import { boardChannel, type Card } from '../../extension/protocol/board';
import { connect } from '../ui/host';
import { live } from '../ui/live';

const known = new Map<string, Card>();
const listeners = new Set<() => void>();
let cards: Card[] | undefined;

function update(changed: Card[], removed: string[]): void {
  for (const card of changed) known.set(card.id, card);
  for (const id of removed) known.delete(id);
  cards = [...known.values()];
  for (const listener of listeners) listener();
}

const [useChoices, choicesChanged] = live();
export { useChoices };

export const host = connect(boardChannel, { update, choicesChanged });
let watching: Promise<void> | undefined;

function subscribe(listener: () => void) {
  watching ??= host.watch().then((all) => update(all, []));
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Absent until the host has answered. A card keeps its identity until it changes. */
export const useCards = () => useSyncExternalStore(subscribe, () => cards);
