import type { WireFormat } from '../model';

interface Body {
  tools?: { functionDeclarations?: { name: string }[] }[];
  contents: { role: string; parts: { text?: string; functionResponse?: object }[] }[];
}

const usageMetadata = { promptTokenCount: 1000, candidatesTokenCount: 50, totalTokenCount: 1050 };

/** Google's Gemini API. */
export const gemini: WireFormat = {
  path: /:(streamG|g)enerateContent$/,

  read(body, { pathname }) {
    const { tools = [], contents } = body as unknown as Body;
    return {
      model: /([^/]+):\w+$/.exec(pathname)![1]!,
      stream: pathname.includes(':stream'),
      tools: tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations.map(({ name }) => name)),
      messages: contents.map(({ role, parts }) => ({
        role: role === 'model' ? 'assistant' : role,
        text: parts.map(({ text, functionResponse }) => text ?? JSON.stringify(functionResponse)).join('\n'),
      })),
    };
  },

  async write(chunks, response, { stream }) {
    const reply = (parts: object[], finishReason?: string) =>
      JSON.stringify({ candidates: [{ content: { role: 'model', parts }, finishReason }], usageMetadata });
    response.setHeader('content-type', stream ? 'text/event-stream' : 'application/json');
    const parts: object[] = [];
    for await (const chunk of chunks) {
      const part =
        chunk.type === 'tool'
          ? { functionCall: { id: chunk.id, name: chunk.name, args: chunk.args } }
          : { text: chunk.text, thought: chunk.type === 'reasoning' || undefined };
      if (stream) response.write(`data: ${reply([part])}\n\n`);
      else parts.push(part);
    }
    response.end(stream ? `data: ${reply([{ text: '' }], 'STOP')}\n\n` : reply(parts, 'STOP'));
  },
};
