import { ConversationClient } from '@openhands/typescript-client/clients';
import type { Address } from './address';

type Status = NonNullable<Parameters<ConversationClient['countConversations']>[0]>['status'];

/** How many conversations are working or waiting for an answer. */
export async function countActive({ url, key }: Address, timeout?: number): Promise<number> {
  const conversations = new ConversationClient({ host: url, apiKey: key, timeout });
  const count = (status: string) => conversations.countConversations({ status: status as Status });
  const [running, waiting] = await Promise.all([count('running'), count('waiting_for_confirmation')]);
  return running + waiting;
}
