import { randomUUID } from 'node:crypto';
import type { WireFormat } from '../model';
import type { Chunk } from '../script';

interface Body {
  model: string;
  stream?: boolean;
  tools?: { function: { name: string } }[];
  messages: { role: string; content?: string | { text?: string }[] | null }[];
}

const usage = { prompt_tokens: 1000, completion_tokens: 50, total_tokens: 1050 };

/** OpenAI's Chat Completions API. */
export const chatCompletions: WireFormat = {
  path: /\/chat\/completions$/,

  read(body) {
    const { model, stream = false, tools = [], messages } = body as unknown as Body;
    return {
      model,
      stream,
      tools: tools.map((tool) => tool.function.name),
      messages: messages.map(({ role, content }) => ({
        role,
        text: Array.isArray(content) ? content.map((part) => part.text ?? '').join('\n') : (content ?? ''),
      })),
    };
  },

  async write(chunks, response, { model, stream }) {
    const envelope = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model };
    const send = (fields: object) =>
      response.write(`data: ${JSON.stringify({ ...envelope, object: 'chat.completion.chunk', ...fields })}\n\n`);
    const sendDelta = (delta: object, finish_reason: string | null = null) =>
      send({ choices: [{ index: 0, delta, finish_reason }] });

    response.setHeader('content-type', stream ? 'text/event-stream' : 'application/json');
    if (stream) sendDelta({ role: 'assistant' });
    const message: Message = { role: 'assistant', content: null };
    for await (const chunk of chunks) {
      const delta = append(message, chunk);
      if (stream) sendDelta(delta);
    }

    const finish_reason = message.tool_calls ? 'tool_calls' : 'stop';
    if (stream) {
      sendDelta({}, finish_reason);
      send({ choices: [], usage });
      response.end('data: [DONE]\n\n');
    } else {
      const choices = [{ index: 0, message, finish_reason }];
      response.end(JSON.stringify({ ...envelope, object: 'chat.completion', choices, usage }));
    }
  },
};

interface Message {
  role: 'assistant';
  content: string | null;
  reasoning_content?: string;
  tool_calls?: object[];
}

/** Adds a chunk to the whole message, and gives the delta that streams it. */
function append(message: Message, chunk: Chunk): object {
  if (chunk.type === 'tool') {
    const call = {
      id: chunk.id,
      type: 'function',
      function: { name: chunk.name, arguments: JSON.stringify(chunk.args) },
    };
    const index = (message.tool_calls ??= []).push(call) - 1;
    return { tool_calls: [{ index, ...call }] };
  }
  const field = chunk.type === 'text' ? 'content' : 'reasoning_content';
  message[field] = (message[field] ?? '') + chunk.text;
  return { [field]: chunk.text };
}
