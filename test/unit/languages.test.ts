import assert from 'node:assert/strict';
import { existsSync, globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { runPath } from '../support/scratch';

const LANGUAGES = ['pt-br'];

/** Any use of `l10n.t`. The group is its first argument, if that is one string literal. */
const CALL = /\bl10n\s*\.t\b(?:\(\s*('(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")\s*[,)])?/g;

/** What a translation has to carry over: placeholders, codicons and the targets of links. */
const FIXED = /\{\w+\}|\$\([\w~-]+\)|\]\([^)]+\)/g;

describe('The languages', () => {
  const root = runPath('ROOT');
  const read = (file) => readFileSync(join(root, file), 'utf8');
  const json = (file) => JSON.parse(read(file));

  const sources = globSync('{extension,webview}/**/*.{ts,tsx}', { cwd: root }).map((file) => [file, read(file)]);
  const calls = sources.flatMap(([file, text]) =>
    Array.from(text.matchAll(CALL), ({ 1: literal, index }) => ({ file, text, index, literal })),
  );
  const strings: string[] = runInNewContext(`[${calls.flatMap(({ literal }) => literal ?? [])}]`);
  const manifestKeys = Array.from(read('package.json').matchAll(/"%([^%"]+)%"/g), ([, key]) => key);
  const manifestEnglish = json('package.nls.json');

  /** Fails with the lines in the message itself, since mocha cuts a long diff short. */
  function assertNone(advice: string, lines: string[]) {
    if (lines.length > 0) assert.fail(`${advice}\n\n${lines.join('\n')}\n`);
  }

  const entry = (key: string, text: string) => `  ${JSON.stringify(key)}: ${JSON.stringify(text)},`;
  const fixedParts = (text: string) => (text.match(FIXED) ?? []).sort().join();

  function itCovers(file: string, keys: string[], englishOf: (key: string) => string) {
    const wanted = new Set(keys.toSorted());

    it(`have every string in ${file}`, () => {
      assert.ok(wanted.size > 0);
      const texts = json(file);
      assertNone(
        `Add these to ${file}, in its language:`,
        [...wanted].filter((key) => !texts[key]).map((key) => entry(key, englishOf(key))),
      );
    });

    it(`have no unused string in ${file}`, () => {
      assertNone(
        `Remove these from ${file}:`,
        Object.entries<string>(json(file)).flatMap(([key, text]) => (wanted.has(key) ? [] : entry(key, text))),
      );
    });
  }

  function itKeepsFixedParts(file: string, englishOf: (key: string) => string) {
    it(`keep placeholders, icons and links in ${file}`, () => {
      assertNone(
        `In ${file}, these differ from the English in a placeholder, an icon or a link:`,
        Object.entries<string>(json(file))
          .filter(([key, text]) => fixedParts(text) !== fixedParts(englishOf(key)))
          .map(([key, text]) => entry(key, text)),
      );
    });
  }

  it('are given only string literals', () => {
    assertNone(
      'The first argument of l10n.t must be one string in quotes, with {0} for what varies:',
      calls
        .filter(({ literal }) => !literal)
        .map(({ file, text, index }) => `  ${file}:${text.slice(0, index).split('\n').length}`),
    );
  });

  it('are reached only through the name l10n', () => {
    const otherImport = /^import (?!type |\* as l10n ).* from '@vscode\/l10n'/m;
    assertNone(
      "Write `import * as l10n from '@vscode/l10n'`, or the strings of these files are not found:",
      sources.filter(([, text]) => otherImport.test(text)).map(([file]) => `  ${file}`),
    );
  });

  it('name only walkthrough pictures that exist', () => {
    const pictures = globSync('package.nls*.json', { cwd: root })
      .flatMap((file) => Object.entries<string>(json(file)))
      .flatMap(([key, path]) => (key.endsWith('.picture') ? path : []));
    assertNone(
      'These are missing:',
      pictures.filter((path) => !existsSync(join(root, path))),
    );
  });

  const ofManifest = (key: string) => manifestEnglish[key] ?? '';
  itCovers('package.nls.json', manifestKeys, ofManifest);

  for (const language of LANGUAGES) {
    const manifest = `package.nls.${language}.json`;
    itCovers(manifest, manifestKeys, ofManifest);
    itKeepsFixedParts(manifest, ofManifest);

    const bundle = `config/l10n/bundle.l10n.${language}.json`;
    itCovers(bundle, strings, (key) => key);
    itKeepsFixedParts(bundle, (key) => key);
  }
});
