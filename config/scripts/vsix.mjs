import { createVSIX } from '@vscode/vsce';
import { root } from './places.mjs';
import { run } from './programs.mjs';

export const build = () => run(process.execPath, ['config/scripts/build.mjs']);

/** Packs what was built. `.vscodeignore` lists what goes in; vsce refuses proposed API and anything like a key. */
export const pack = (packagePath) =>
  createVSIX({
    cwd: root,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
