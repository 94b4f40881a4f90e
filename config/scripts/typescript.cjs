// Lets Node load our TypeScript as the CommonJS that the build makes of it. tsx does not fit: it also rewrites the
// ES modules in node_modules, which breaks execa, and it gives `await import()` a second copy of a module.
const { readFileSync } = require('node:fs');
const { transformSync } = require('esbuild');

process.setSourceMapsEnabled(true);

require.extensions['.ts'] = require.extensions['.tsx'] = (module, file) => {
  const { code } = transformSync(readFileSync(file, 'utf8'), {
    loader: file.endsWith('x') ? 'tsx' : 'ts',
    jsx: 'automatic',
    format: 'cjs',
    target: 'node22',
    supported: { 'dynamic-import': false },
    sourcefile: file,
    sourcemap: 'inline',
  });
  module._compile(code, file, 'commonjs');
};
