import { randomUUID } from 'node:crypto';
import type { WireFormat } from '../model';
import type { Chunk } from '../script';
import { flatten, namedEvents } from './events';

interface Body {
  model: string;
  tools?: { name: string }[];
  messages: { role: string; content: unknown }[];
}

/** Anthropic's Messages API, streamed. */
export const messages: WireFormat = {
  path: /\/v1\/messages$/,

  read(body) {
    const { model, tools = [], messages } = body as unknown as Body;
    return {
      model,
      stream: true,
      tools: tools.map(({ name }) => name),
      messages: messages.map(({ role, content }) => ({ role, text: flatten(content) })),
    };
  },

  async write(chunks, response, { model }) {
    const send = namedEvents(response);
    const usage = { input_tokens: 1000, output_tokens: 50 };
    const id = `msg_${randomUUID()}`;
    send('message_start', { message: { id, type: 'message', role: 'assistant', model, content: [], usage } });
    let index = -1;
    let open: Chunk['type'] | undefined;
    for await (const chunk of chunks) {
      const [content_block, delta] = blockOf(chunk);
      if (chunk.type !== open || chunk.type === 'tool') {
        if (open) send('content_block_stop', { index });
        send('content_block_start', { index: ++index, content_block });
        open = chunk.type;
      }
      send('content_block_delta', { index, delta });
    }
    if (open) send('content_block_stop', { index });
    send('message_delta', { delta: { stop_reason: open === 'tool' ? 'tool_use' : 'end_turn' }, usage });
    send('message_stop');
    response.end();
  },
};

function blockOf(chunk: Chunk): [start: object, delta: object] {
  if (chunk.type === 'tool') {
    const { id, name, args } = chunk;
    return [
      { type: 'tool_use', id, name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(args) },
    ];
  }
  const type = chunk.type === 'text' ? 'text' : 'thinking';
  return [
    { type, [type]: '' },
    { type: `${type}_delta`, [type]: chunk.text },
  ];
}
