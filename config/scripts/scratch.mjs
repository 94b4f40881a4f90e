import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cache, root } from './places.mjs';

/** The folder and environment of one test run, which keep it away from the developer's own files. */
export function createScratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'canvas-')));
  const home = join(folder, 'home');
  const canvasHome = join(home, '.agent-canvas');
  const installs = join(cache, 'installs');
  for (const path of [canvasHome, installs]) mkdirSync(path, { recursive: true });
  symlinkSync(installs, join(canvasHome, 'installs'), 'junction');
  writeFileSync(join(home, '.gitconfig'), '[user]\n\tname = Test\n\temail = test@example.invalid\n');

  return {
    folder,
    env: {
      ...process.env,
      HOME: home,
      USERPROFILE: home,
      AGENT_CANVAS_HOME: canvasHome,
      AGENT_CANVAS_TEST_ROOT: root,
      AGENT_CANVAS_TEST_RUN: folder,
      AGENT_CANVAS_TEST_CACHE: cache,
      LITELLM_LOCAL_MODEL_COST_MAP: 'True',
      PYTHONDONTWRITEBYTECODE: undefined,
    },
    remove: () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }),
  };
}
