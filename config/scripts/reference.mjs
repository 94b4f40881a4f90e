// Writes docs/reference.md from the manifest. A test fails when the two differ.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'prettier';
import { root } from './places.mjs';

const read = (file) => JSON.parse(readFileSync(join(root, file), 'utf8'));
const { contributes, prettier } = read('package.json');
const strings = read('package.nls.json');

const text = (value = '') => (strings[value.slice(1, -1)] ?? value).replaceAll('|', '\\|').replaceAll('\n', ' ');
const code = (value) => `\`${value}\``;
const table = (headings, rows) =>
  [headings, headings.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

const hidden = new Set(
  contributes.menus.commandPalette?.filter(({ when }) => when === 'false').map(({ command }) => command),
);
const commands = contributes.commands.map(({ command, title }) => {
  const keys = contributes.keybindings.filter((binding) => binding.command === command).map(({ key }) => code(key));
  return [text(title), code(command), hidden.has(command) ? 'Menus only' : '', keys.join(', ')];
});
const settings = Object.entries(contributes.configuration.properties).map(([name, setting]) => [
  code(name),
  code(JSON.stringify(setting.default ?? null)),
  setting.scope === 'machine' ? 'User only' : '',
  [text(setting.markdownDescription ?? setting.description), setting.enum?.map(code).join(', ')]
    .filter(Boolean)
    .join(' '),
]);

const page = `# Commands and settings

\`node config/scripts/reference.mjs\` writes this page from the manifest.

## Settings

A workspace cannot change those that are marked "User only".

${table(['Setting', 'Default', 'Scope', 'Meaning'], settings)}

## Commands

In the palette they start with "Agent Canvas:". On macOS, read Cmd for Ctrl.

${table(
  ['Title', 'Id', 'Where', 'Key'],
  commands.sort(([a], [b]) => a.localeCompare(b, 'en')),
)}
`;

const formatted = await format(page, { ...prettier, parser: 'markdown' });
if (process.argv.includes('--print')) process.stdout.write(formatted);
else writeFileSync(join(root, 'docs', 'reference.md'), formatted);
