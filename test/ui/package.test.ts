import assert from 'node:assert/strict';
import { globSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { runPath } from '../support/scratch';
import { installedExtension, packagedExtension } from '../support/workbench';

const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

describe('The VSIX', () => {
  let folder, files, manifest;

  before(async () => {
    folder = await installedExtension();
    files = globSync('**', { cwd: folder });
    manifest = readJson(folder, 'package.json');
  });

  it('is under 3 MB', async () => {
    const { size } = statSync(await packagedExtension());
    assert.ok(size < 3_000_000, `It has ${size} bytes.`);
  });

  it('holds no node_modules, sources or tests', () => {
    assert.deepEqual(
      files.filter((file) => /node_modules|^(extension|webview|test)\b|\.(tsx?|map|pyc)$/.test(file)),
      [],
    );
  });

  it('holds every file that its manifest names', () => {
    const named = JSON.stringify(manifest).match(/(?<="(\.\/)?)(dist|media|config|docs)\/[^"]+/g);
    assert.ok(named.includes('dist/extension.js'));
    assert.deepEqual(
      named.filter((file) => !files.includes(file)),
      [],
    );
  });

  it('asks for no proposed API, and is type-checked against the oldest VS Code that it claims', () => {
    assert.equal(manifest.enabledApiProposals, undefined);
    assert.deepEqual(globSync('{extension,webview}/**/vscode.proposed.*', { cwd: runPath('ROOT') }), []);
    assert.equal(
      manifest.engines.vscode,
      `^${readJson(runPath('ROOT'), 'node_modules/@types/vscode/package.json').version}`,
    );
  });
});
