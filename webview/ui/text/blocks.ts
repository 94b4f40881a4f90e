import { Lexer, type MarkedToken } from 'marked';

/** A block of Markdown. A long code fence, table or list that arrived bit by bit is in several pieces. */
export type Block = readonly MarkedToken[];

const PIECE_LINES = 40;
const FENCE = /^ {0,3}(`{3}|~{3})/;

/** Parses a Markdown text that grows. What can no longer change is kept, so the cost follows the new text. */
export class GrowingMarkdown {
  private text = '';
  private blocks: Block[] = [];
  private settled: Block[] = [];
  /** The finished pieces of the block that is still growing. */
  private pieces: MarkedToken[] = [];
  /** What the rest of that block needs before it to parse alone: its opening fence, or its header. */
  private opening = '';
  private offset = 0;
  /** A link definition reaches across blocks, so a text that has one is parsed whole. */
  private hasDefinitions = false;

  constructor(private readonly lex = (source: string) => Lexer.lex(source) as MarkedToken[]) {}

  parse(raw: string): readonly Block[] {
    const text = raw.replaceAll(/\r\n?/g, '\n');
    if (text === this.text) return this.blocks;
    if (!text.startsWith(this.text)) this.restart();
    this.text = text;
    let source = this.opening + text.slice(this.offset);
    let tokens = this.lex(source);
    if (!this.hasDefinitions && tokens.some(({ type }) => type === 'def')) {
      this.restart();
      this.hasDefinitions = true;
      tokens = this.lex((source = text));
    }
    const open = this.hasDefinitions ? tokens : this.settle(source, tokens);
    const growing = open.filter(({ type }) => type !== 'space').map((token) => [token]);
    growing[0]?.unshift(...this.pieces);
    this.blocks = [...this.settled, ...growing];
    if (!this.hasDefinitions && growing.length === 1) this.splitLong(open[0]!);
    return this.blocks;
  }

  private restart(): void {
    this.settled = [];
    this.pieces = [];
    this.opening = '';
    this.offset = 0;
    this.hasDefinitions = false;
  }

  /** Keeps the leading tokens that are final, and gives the others. */
  private settle(source: string, tokens: MarkedToken[]): MarkedToken[] {
    let at = 0;
    for (const [index, token] of tokens.entries()) {
      const end = at + token.raw.length;
      if (!source.startsWith(token.raw, at) || !isFinal(token, source.slice(end))) return tokens.slice(index);
      if (token.type !== 'space') this.settled.push([...this.pieces.splice(0), token]);
      this.advance(token.raw.length, '');
      at = end;
    }
    return [];
  }

  private splitLong(token: MarkedToken): void {
    const split = divide(token);
    if (!split?.head || !(this.opening + this.text.slice(this.offset)).startsWith(split.head)) return;
    this.pieces.push(this.lex(split.head)[0]!);
    this.advance(split.head.length, split.opening);
  }

  private advance(parsed: number, opening: string): void {
    this.offset += parsed - this.opening.length;
    this.opening = opening;
  }
}

const isFence = (token: MarkedToken) => token.type === 'code' && FENCE.test(token.raw);

/** The start of a long block, short of its last lines or items, which may still change. */
function divide(token: MarkedToken): { head: string; opening: string } | undefined {
  const lines = token.raw.trimEnd().split('\n');
  if (lines.length < PIECE_LINES) return undefined;
  const upTo = (end: number) => `${lines.slice(0, end).join('\n')}\n`;
  if (isFence(token)) {
    // The lexer counts a blank line at the end of a fence differently, so a piece ends on a line of code.
    const end = lines.findLastIndex((_, index) => index < lines.length - 2 && lines[index - 1]?.trim() !== '');
    return end > 1 ? { head: upTo(end), opening: upTo(1) } : undefined;
  }
  if (token.type === 'table') return { head: upTo(-2), opening: upTo(2) };
  if (token.type !== 'list') return undefined;
  return { head: token.items.slice(0, -2).reduce((head, item) => head + item.raw, ''), opening: '' };
}

function isFinal(token: MarkedToken, after: string): boolean {
  const next = after.search(/\S/);
  if (next < 0) return false;
  if (token.type === 'space' || isFence(token)) return true;
  const endsAtBlankLine = ['paragraph', 'table', 'heading', 'hr'].includes(token.type);
  if (endsAtBlankLine && (token.raw.slice(-2) + after.slice(0, next)).includes('\n\n')) return true;
  // Two whole lines decide what the next block is: a table shows itself only on its second.
  return after.slice(next).split('\n', 3).length === 3;
}
