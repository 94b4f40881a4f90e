const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');

const code = (count: number) =>
  `\`\`\`ts\n${lines(count, (n) => `const total${n} = items.filter((item) => item.size > ${n}).length;`)}\n\`\`\``;
const table = (count: number) =>
  `| File | Lines | State |\n| --- | --- | --- |\n${lines(count, (n) => `| \`src/part${n}.ts\` | ${n * 7} | **checked** |`)}`;

const section = (n: number) => `## Step ${n}

The parser reads each **record** once, and \`validate()\` refuses one whose size is wrong. Nothing else changed here.

- The cache is keyed by path
- A miss falls back to the disk

${code(3)}
`;

/** Replies in Markdown. `usual` has 20 kB, and the others are the shapes that cannot be cut into finished blocks. */
export const replies = {
  short: `${section(1)}\n${table(3)}`,
  usual: lines(50, section),
  'one code fence': code(1000),
  'a long table': table(500),
  'CJK text':
    '解析器は各レコードを一度だけ読み、大きさが違うものを拒否します。缓存以路径为键，未命中时读取磁盘。'.repeat(300),
};

export function chunked(text: string, count: number): string[] {
  const cut = (index: number) => Math.round((text.length * index) / count);
  return Array.from({ length: count }, (_, index) => text.slice(cut(index), cut(index + 1)));
}
