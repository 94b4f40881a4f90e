import type { ServerResponse } from 'node:http';

/** Starts a stream of server-sent events that are named for their `type`, and gives the function that sends one. */
export function namedEvents(response: ServerResponse) {
  response.setHeader('content-type', 'text/event-stream');
  return (type: string, fields: object = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
}

/** The text of a message's content, which APIs give as a string or as nested blocks. */
export function flatten(content: unknown): string {
  if (typeof content === 'string') return content;
  if (Array.isArray(content)) return content.map(flatten).filter(Boolean).join('\n');
  const block = (content ?? {}) as { text?: string; content?: unknown; output?: unknown };
  const inner = block.text ?? block.content ?? block.output;
  return inner === undefined ? '' : flatten(inner);
}
