import type { Token } from 'marked';

const STRETCH_CHARACTERS = 2000;
const SENTENCE_END = /[.!?](?= \S)|[。！？][」』）”]*(?=[^」』）”])/g;

const plain = (text: string): Token => ({ type: 'text', raw: text, text });

/** Divides a huge paragraph at ends of sentences. A word that is added later changes only the last stretch. */
export function stretches(tokens: readonly Token[]): Token[][] {
  const all: Token[][] = [[]];
  let room = STRETCH_CHARACTERS;
  for (let token of tokens) {
    while (token.type === 'text') {
      const text = token.text as string;
      SENTENCE_END.lastIndex = Math.max(0, room);
      if (!SENTENCE_END.test(text)) break;
      all.at(-1)!.push(plain(text.slice(0, SENTENCE_END.lastIndex)));
      all.push([]);
      token = plain(text.slice(SENTENCE_END.lastIndex));
      room = STRETCH_CHARACTERS;
    }
    all.at(-1)!.push(token);
    room -= token.raw.length;
  }
  return all;
}
