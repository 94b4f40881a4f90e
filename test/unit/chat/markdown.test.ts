import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { Lexer } from 'marked';
import { GrowingMarkdown } from '../../../webview/ui/text/blocks';
import { guessPlace } from '../../../webview/ui/text/places';
import { stretches } from '../../../webview/ui/text/stretches';

const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');
const fence = (count) => `\`\`\`ts\n${lines(count, (n) => (n % 7 ? `const a${n} = ${n};` : ''))}\`\`\`\n`;
const table = (count) => `| a | b |\n|---|--:|\n${lines(count, (n) => `| ${n} | 日本 |`)}`;
const list = (count) => lines(count, (n) => `${n + 1}. item **${n}**${n % 5 ? '' : '\n   - inner'}`);

/** What a reader sees of a block, however it is divided. */
function meaning(pieces) {
  const { type } = pieces[0];
  if (type === 'code') return [type, pieces.map(({ text }) => text).join('\n')];
  if (type === 'table') return [type, pieces.flatMap(({ rows }) => rows.map((row) => row.map(({ text }) => text)))];
  if (type === 'list') return [type, pieces.flatMap(({ items }) => items.map(({ text }) => text.trim()))];
  return [type, pieces[0].raw.trim()];
}

function stream(text, step, parser = new GrowingMarkdown()) {
  for (let end = step; end < text.length; end += step) parser.parse(text.slice(0, end));
  return parser.parse(text);
}

describe('Markdown that streams', () => {
  it('ends as the whole text would parse, wherever it is cut', async () => {
    const prose = ['Some *text*\n', '# Title\n', 'Title\n===\n', '> quote\n> more\n', '---\n', '    indented\n'];
    const odd = [
      '\n',
      '\n\n',
      '<div>x</div>\n',
      'see [x][1]\n\n[1]: https://example.com\n\n',
      'crlf\r\n\r\n',
      '~~~\nx\n',
    ];
    const long = [fence(2), fence(90), table(2), table(90), list(3), list(60), '- a\n- b\n'];
    const block = fc.constantFrom(...prose, ...odd, ...long);
    await fc.assert(
      fc.property(fc.array(block, { maxLength: 6 }), fc.integer({ min: 3, max: 200 }), (blocks, step) => {
        const text = blocks.join('');
        const whole = Lexer.lex(text).filter(({ type }) => type !== 'space');
        assert.deepEqual(
          stream(text, step).map(meaning),
          whole.map((token) => meaning([token])),
        );
      }),
      { seed: 3, numRuns: 200 },
    );
  });

  const shapes = { paragraphs: (count) => lines(count, (n) => `Paragraph ${n}.\n`), fence, table, list };
  for (const [name, make] of Object.entries(shapes)) {
    it(`never parses more than the last few lines of long ${name}`, () => {
      let longest = 0;
      const parser = new GrowingMarkdown((source) => {
        longest = Math.max(longest, source.length);
        return Lexer.lex(source);
      });
      stream(`${make(2000)}\nDone.`, 150, parser);
      assert.ok(longest < 1500, `parsed ${longest} characters at once`);
    });
  }

  it('starts again when the text is replaced', () => {
    const parser = new GrowingMarkdown();
    parser.parse('One\n\nTwo\n\nThree');
    assert.deepEqual(parser.parse('Other').map(meaning), [['paragraph', 'Other']]);
  });
});

describe('Paths in a reply', () => {
  it('finds the file and the line', () => {
    assert.deepEqual(guessPlace('src/ação.ts:12:5'), { path: 'src/ação.ts', line: 12 });
    assert.deepEqual(guessPlace('C:\\app\\main.rs#L3'), { path: 'C:\\app\\main.rs', line: 3 });
    assert.deepEqual(guessPlace('README.md'), { path: 'README.md' });
  });

  it('leaves code and addresses alone', () => {
    for (const word of ['console.log', '1.2.3', 'https://example.com/a.js', 'rm -rf a.txt'])
      assert.equal(guessPlace(word), undefined, word);
  });
});

describe('a huge paragraph', () => {
  const divided = (text) => stretches(Lexer.lexInline(text)).map((part) => part.map(({ raw }) => raw).join(''));

  it('is divided after sentences, loses nothing, and keeps its finished stretches as it grows', async () => {
    const sentence = fc.constantFrom(
      'It reads `a. b` once. ',
      '**Bold. Still** so! ',
      '「読みます。」',
      '缓存以路径为键。',
    );
    await fc.assert(
      fc.property(fc.array(sentence, { minLength: 700, maxLength: 900 }), fc.nat(700), (sentences, cut) => {
        const whole = divided(sentences.join(''));
        assert.equal(whole.join(''), sentences.join(''));
        assert.ok(whole.length > 2);
        for (const part of whole.slice(0, -1)) assert.match(part, /^.{2000,2300}[.!。」]$/);
        const finished = divided(sentences.slice(0, cut).join('')).slice(0, -1);
        assert.deepEqual(whole.slice(0, finished.length), finished);
      }),
      { seed: 1, numRuns: 15 },
    );
  });

  it('stays whole if it is of a usual size, or has no sentences', () => {
    for (const text of ['A sentence. '.repeat(150), 'x'.repeat(9000)]) assert.deepEqual(divided(text), [text]);
  });
});
