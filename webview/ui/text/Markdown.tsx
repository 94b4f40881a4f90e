import './text.css';
import type { MarkedToken, Token, Tokens } from 'marked';
import { createElement, Fragment, memo, useState, type ReactNode } from 'react';
import { GrowingMarkdown, type Block } from './blocks';
import { CodeBlock } from './CodeBlock';
import { inline } from './Inline';
import { stretches } from './stretches';

const TABLE_PART_ROWS = 60;
const DEEPEST_NESTING = 40;
const TOO_DEEP = new RegExp(`^(?:[ \\t]*(?:>|[-*+] |\\d+[.)] )){${DEEPEST_NESTING}}`, 'm');

/** Untrusted Markdown: HTML in it stays text, and nothing is loaded. Pass `parser` to keep its work across mounts. */
export const Markdown = memo(function Markdown({ text, parser }: { text: string; parser?: GrowingMarkdown }) {
  const [own] = useState(() => parser ?? new GrowingMarkdown());
  if (TOO_DEEP.test(text)) return <div className="plain-text">{text}</div>;
  return (
    <div className="markdown" dir="auto">
      {own.parse(text).map((block, index) => (
        <BlockView key={index} block={block} />
      ))}
    </div>
  );
});

const nested = (tokens: Token[]) =>
  tokens.map((token, index) => <BlockView key={index} block={[token as MarkedToken]} />);

const BlockView = memo(function BlockView({ block }: { block: Block }): ReactNode {
  const token = block[0]!;
  switch (token.type) {
    case 'paragraph':
      return <Paragraph tokens={token.tokens} />;
    case 'heading':
      // A reply's headings are not the page's: they would break its outline.
      return <p className={`heading heading-${token.depth}`}>{inline(token.tokens)}</p>;
    case 'code':
      return <CodeBlock language={token.lang} code={(block as Tokens.Code[]).map(({ text }) => text).join('\n')} />;
    case 'blockquote':
      return <blockquote>{nested(token.tokens)}</blockquote>;
    case 'list':
      return createElement(
        token.ordered ? 'ol' : 'ul',
        { start: token.ordered ? token.start : undefined },
        (block as Tokens.List[]).map((piece, index) => <ListItems key={index} piece={piece} />),
      );
    case 'table':
      return (
        <div className="table" tabIndex={0}>
          {(block as Tokens.Table[]).map((piece, index) => (
            <TablePiece
              key={index}
              piece={piece}
              continued={index > 0}
              divided={block.length > 1 || piece.rows.length > TABLE_PART_ROWS}
            />
          ))}
        </div>
      );
    case 'hr':
      return <hr />;
    case 'html':
      return <p className="plain-text">{token.raw.trim()}</p>;
    case 'space':
    case 'def':
      return null;
    default:
      return inline(block);
  }
});

/** The browser lays out all of a paragraph again for each new word, unless its stretches are boxes of their own. */
function Paragraph({ tokens }: { tokens: Token[] }) {
  const parts = stretches(tokens);
  if (parts.length === 1) return <p>{inline(tokens)}</p>;
  return (
    <p>
      {parts.map((part, index) => (
        <Fragment key={index}>
          {part[0]!.raw.startsWith(' ') && ' '}
          <span className="stretch">{inline(part)}</span>
        </Fragment>
      ))}
    </p>
  );
}

const ListItems = memo(function ListItems({ piece }: { piece: Tokens.List }) {
  return piece.items.map((item, index) => (
    <li key={index} className={item.task ? 'task' : undefined}>
      {nested(item.tokens)}
    </li>
  ));
});

/** Pieces are tables of their own with even columns, since a new row makes the browser lay out its whole table again. */
const TablePiece = memo(function TablePiece(props: { piece: Tokens.Table; continued: boolean; divided: boolean }) {
  const { piece, continued, divided } = props;
  const cells = (tag: 'th' | 'td', row: Tokens.TableCell[]) =>
    row.map(({ tokens, align }, key) =>
      createElement(tag, { key, style: { textAlign: align ?? undefined } }, inline(tokens)),
    );
  return Array.from({ length: Math.ceil(piece.rows.length / TABLE_PART_ROWS) || 1 }, (_, part) => {
    const rows = piece.rows.slice(part * TABLE_PART_ROWS, (part + 1) * TABLE_PART_ROWS);
    return (
      <div key={part} style={{ containIntrinsicBlockSize: `auto ${rows.length * 1.35}lh` }}>
        <table className={divided ? 'divided' : undefined}>
          {!continued && part === 0 && (
            <thead>
              <tr>{cells('th', piece.header)}</tr>
            </thead>
          )}
          <tbody>
            {rows.map((row, index) => (
              <tr key={index}>{cells('td', row)}</tr>
            ))}
          </tbody>
        </table>
      </div>
    );
  });
});
