import { randomUUID } from 'node:crypto';
import type { WireFormat } from '../model';
import { flatten, namedEvents } from './events';

interface Body {
  model: string;
  tools?: { name?: string; type: string }[];
  input: { role?: string; type: string }[];
}

/** OpenAI's Responses API, streamed. A tool whose arguments are a string is a custom tool, such as `apply_patch`. */
export const responses: WireFormat = {
  path: /\/responses$/,

  read(body) {
    const { model, tools = [], input } = body as unknown as Body;
    return {
      model,
      stream: true,
      tools: tools.map(({ name, type }) => name ?? type),
      messages: input.map((item) => ({
        role:
          item.role === 'developer' ? 'system' : (item.role ?? (item.type.endsWith('output') ? 'tool' : 'assistant')),
        text: flatten(item),
      })),
    };
  },

  async write(chunks, response) {
    const send = namedEvents(response);
    const id = `resp_${randomUUID()}`;
    const message = { type: 'message', role: 'assistant', id: `msg_${randomUUID()}` };
    const calls: object[] = [];
    let text = '';
    send('response.created', { response: { id } });
    for await (const chunk of chunks) {
      if (chunk.type === 'text') {
        if (!text) send('response.output_item.added', { item: { ...message, content: [] } });
        text += chunk.text;
        send('response.output_text.delta', { item_id: message.id, delta: chunk.text });
      } else if (chunk.type === 'tool') {
        const { id: call_id, name, args } = chunk;
        const form =
          typeof args === 'string'
            ? { type: 'custom_tool_call', input: args }
            : { type: 'function_call', arguments: JSON.stringify(args) };
        calls.push({ call_id, name, ...form });
      }
    }
    const said = text ? [{ ...message, content: [{ type: 'output_text', text }] }] : [];
    for (const item of [...said, ...calls]) send('response.output_item.done', { item });
    const usage = { input_tokens: 1000, output_tokens: 50, total_tokens: 1050 };
    send('response.completed', { response: { id, usage } });
    response.end();
  },
};
