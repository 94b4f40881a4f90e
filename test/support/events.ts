import { randomUUID } from 'node:crypto';

// Events in the server's shape, for tests and measurements that need a log and no server.

export const event = (kind: string, fields: object = {}) => ({
  id: randomUUID(),
  kind,
  timestamp: '2027-01-01T10:00:00',
  ...fields,
});

const text = (value: string) => [{ type: 'text', text: value }];

export const message = (source: string, said: string) =>
  event('MessageEvent', { source, llm_message: { content: text(said) } });

export const status = (value: string) => event('ConversationStateUpdateEvent', { key: 'execution_status', value });

export const stats = (cost: number, timestamp?: string) => ({
  ...event('ConversationStateUpdateEvent', {
    key: 'stats',
    value: { usage_to_metrics: { agent: { accumulated_cost: cost } } },
  }),
  ...(timestamp && { timestamp }),
});

/** An action and its observation. */
export function call(action: object, output: string, observed: object = {}) {
  const ids = { tool_name: 'tool', tool_call_id: randomUUID() };
  const asked = event('ActionEvent', { ...ids, action });
  return [
    asked,
    event('ObservationEvent', { ...ids, action_id: asked.id, observation: { content: text(output), ...observed } }),
  ];
}

export const command = (line: string, output = '') =>
  call({ kind: 'TerminalAction', command: line }, output, { exit_code: 0 });

export const turn = (prompt: string, ...steps: ReturnType<typeof event>[]) => [
  message('user', prompt),
  status('running'),
  ...steps,
  status('finished'),
];
