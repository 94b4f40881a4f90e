// Makes every download that tests need: `npm run setup [-- name…]`, for the files of test/support/prepare/.
import { globSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, parse } from 'node:path';
import { cache, root } from './places.mjs';
import { provideTestTools } from './tools.mjs';
import './typescript.cjs';

await provideTestTools();

// HOME stays the developer's, for their registry settings. Installs record their own path, so it must be one that lasts.
Object.assign(process.env, { AGENT_CANVAS_HOME: cache, AGENT_CANVAS_TEST_ROOT: root, AGENT_CANVAS_TEST_CACHE: cache });

const names = process.argv.slice(2);
for (const file of globSync('test/support/prepare/*', { cwd: root }).sort()) {
  const { name, ext } = parse(file);
  if (names.length > 0 && !names.includes(name)) continue;
  console.log(`Preparing ${name}`);
  const step = ext === '.mjs' ? await import(`../../${file}`) : createRequire(import.meta.url)(join(root, file));
  await step.default?.();
}
process.exit();
