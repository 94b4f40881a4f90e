import type { DriverTarget } from '../driver';
import { fieldsOf } from './calls';

/** The most that one search gives. */
const PAGE = 100;

/**
 * The user's messages that the next run will send to the agent, oldest first. After a failure or a crash these
 * begin with the message that was cut short, since the server moves on only from one that was answered.
 */
export async function pendingMessages({ server, id }: DriverTarget): Promise<string[]> {
  const { conversations } = server.client;
  const newest = async (limit: number) => {
    const search = { kind: 'MessageEvent', source: 'user', sort_order: 'TIMESTAMP_DESC', limit } as const;
    return (await conversations.searchEvents(id, search)).items.map((event) => String(event.id));
  };
  const [info, latest] = await Promise.all([conversations.getConversation(id), newest(1)]);
  if (!['error', 'paused', 'stuck'].includes(info.execution_status)) return latest;

  const messages = await newest(PAGE);
  const answered = messages.indexOf(String(fieldsOf(info.agent_state).acp_last_prompt_user_message_id));
  return messages.slice(0, answered === -1 ? undefined : answered).reverse();
}
