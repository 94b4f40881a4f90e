import { globSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { build } from 'esbuild';
import { packCatalogue } from './catalogue.mjs';

process.chdir(`${import.meta.dirname}/../..`);
rmSync('dist', { recursive: true, force: true });

packCatalogue('dist/catalogue');

/** Every `main` file is a bundle, named for its folder. */
const entries = (pattern) => Object.fromEntries(globSync(pattern).map((file) => [basename(dirname(file)), file]));

const shared = { bundle: true, minify: true, logLevel: 'warning' };
const node = {
  ...shared,
  platform: 'node',
  target: 'node22',
  format: 'cjs',
  keepNames: true,
  mainFields: ['module', 'main'],
  alias: Object.fromEntries(
    ['@grpc/grpc-js', '@grpc/proto-loader', 'protobufjs', 'ssh2'].map((name) => [name, './config/scripts/nothing.cjs']),
  ),
  external: ['vscode', 'bufferutil', 'utf-8-validate', 'cpu-features', '*.node'],
};
const page = {
  ...shared,
  outdir: 'dist/webview',
  format: 'esm',
  splitting: true,
  target: 'es2022',
  loader: { '.ttf': 'file' },
  define: { 'process.env.NODE_ENV': '"production"' },
};

/** Large, and needed late or never. In files of their own, they are not parsed at activation. */
const LATE = { dockerode: 'dockerode', cronstrue: 'cronstrue/i18n', marked: 'marked' };
const lateLibraries = {
  name: 'late libraries',
  setup({ onResolve }) {
    for (const [name, library] of Object.entries(LATE))
      onResolve({ filter: new RegExp(`^${library}$`) }, () => ({ path: `./late/${name}.js`, external: true }));
  },
};

/** Built apart, so that a page with no other late part is one file. */
const highlighter = {
  name: 'highlighter',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\/highlight$/ }, () => ({ path: './highlight.js', external: true })),
};

await Promise.all([
  build({
    ...node,
    entryPoints: { extension: 'extension/main.ts', library: 'extension/conversations/library/worker.ts' },
    outdir: 'dist',
    plugins: [lateLibraries],
    // `require` gives their exports the shape that they would have in the bundle.
    supported: { 'dynamic-import': false },
  }),
  build({ ...node, entryPoints: LATE, outdir: 'dist/late' }),
  build({ ...node, entryPoints: entries('extension/companion/*/main.ts'), outdir: 'dist/companion' }),
  // One build for each page, so that none waits for chunks that it shares. Plain names let its host fetch its own ahead.
  ...Object.entries(entries('webview/*/main.tsx')).map(([name, file]) =>
    build({ ...page, entryPoints: { [name]: file }, chunkNames: `${name}-[name]`, plugins: [highlighter] }),
  ),
  build({ ...page, entryPoints: ['webview/ui/text/highlight.ts'] }),
]);
