import type { AgentServerClient } from '@openhands/typescript-client/clients';
import type { ServerEvent } from '../backend';

const PAGE = 100;

interface Page {
  items: ServerEvent[];
  next_page_id?: string | null;
}

/**
 * The events after `afterSeq`, oldest first, without the socket. This route has no sequence numbers, so it is read
 * backwards from a last event whose number is known.
 */
export async function readBacklog(client: AgentServerClient, id: string, afterSeq: number): Promise<ServerEvent[]> {
  const page = (limit: number, from?: string) =>
    client.get<Page>(`/api/conversations/${id}/events/search`, {
      params: { sort_order: 'TIMESTAMP_DESC', limit: Math.min(limit, PAGE), page_id: from },
    });

  for (let count = await client.conversations.getEventCount(id); ;) {
    const missing = count - 1 - afterSeq;
    if (missing <= 0) return [];
    let last = await page(1);
    const before = count;
    count = await client.conversations.getEventCount(id);
    if (count !== before) continue;

    const events = [...last.items];
    while (events.length < missing && last.next_page_id) {
      last = await page(missing - events.length, last.next_page_id);
      events.push(...last.items);
    }
    return events.reverse();
  }
}
