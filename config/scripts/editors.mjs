import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';

export const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** Runs code-server with all of its state in the folder `profile`, and no marketplace. */
export function codeServer(profile, args, options = {}) {
  const state = [
    ['--config', join(profile, 'config.yaml')],
    ['--user-data-dir', join(profile, 'data')],
    ['--extensions-dir', join(profile, 'extensions')],
  ];
  return execa('code-server', [...state.flat(), '--disable-telemetry', '--disable-update-check', ...args], {
    ...options,
    // Inside an editor's terminal, the hook would make code-server hand its arguments to that editor.
    env: { EXTENSIONS_GALLERY: '{}', VSCODE_IPC_HOOK_CLI: undefined, PORT: undefined, ...options.env },
  });
}

/** Waits for a code-server to listen, and gives its address. */
export function addressOf(server) {
  return new Promise((resolve, reject) => {
    createInterface(server.stdout).on('line', (line) => {
      const address = /listening on (http:\S+?)\/?$/.exec(line)?.[1];
      if (address) resolve(address);
    });
    const ended = ({ stdout, stderr }) =>
      reject(new Error(`code-server ended before it listened.\n${stdout}\n${stderr}`));
    server.then(ended, ended);
  });
}
