import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import { hasDisplay } from '../../../config/scripts/editors.mjs';
import { engines } from '../../../package.json';
import { runPath } from '../scratch';

/** Holds the path of the desktop VS Code that the host suite uses, if there is one. */
export const desktopRecord = () => join(runPath('CACHE'), 'desktop', 'executable');

/** Downloads the oldest desktop VS Code that we support, where there is a screen to show it on. */
export default async function prepare(): Promise<void> {
  rmSync(desktopRecord(), { force: true });
  if (!hasDisplay) return;
  const cachePath = join(runPath('CACHE'), 'desktop');
  mkdirSync(cachePath, { recursive: true });
  try {
    writeFileSync(desktopRecord(), await downloadAndUnzipVSCode({ version: engines.vscode.slice(1), cachePath }));
  } catch (error) {
    console.warn(`Desktop VS Code could not be downloaded, so code-server stands in for it: ${String(error)}`);
  }
}
