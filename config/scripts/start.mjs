// Opens VS Code with the extension loaded: `npm start [-- folder]`.
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { addressOf, codeServer, hasDisplay } from './editors.mjs';
import { cache, root } from './places.mjs';
import { fail, outputOf, run } from './programs.mjs';
import { provideTool, requireTool } from './tools.mjs';
import { build, pack } from './vsix.mjs';

/** On macOS, `code` is on PATH only once the user has asked for that. */
const DESKTOP_COMMANDS = ['code', '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code'];

async function openInBrowser(folder) {
  await requireTool('code-server');
  const profile = join(cache, 'profile');
  const vsix = join(profile, 'agent-canvas.vsix');
  if (!existsSync(profile)) {
    mkdirSync(join(profile, 'data/User'), { recursive: true });
    // The editor's own chat would open beside ours, and be taken for it.
    writeFileSync(
      join(profile, 'data/User/settings.json'),
      JSON.stringify({ 'chat.disableAIFeatures': true, 'workbench.secondarySideBar.defaultVisibility': 'hidden' }),
    );
  }
  await pack(vsix);
  await codeServer(profile, ['--install-extension', vsix, '--force']);

  // The browser keeps secrets by origin, so the port stays the same from one start to the next.
  const args = ['--bind-addr', `127.0.0.1:${process.env.PORT || 8080}`, '--auth', 'password', '--ignore-last-opened'];
  const password = process.env.PASSWORD || randomBytes(12).toString('hex');
  const server = codeServer(profile, [...args, ...(hasDisplay ? ['--open'] : []), folder], {
    env: { PASSWORD: password },
  });
  const address = await addressOf(server).catch((error) =>
    fail(`${error.message}\nIf its port is taken, set PORT to another.`),
  );
  console.log(`\nVS Code is at ${address}/\nPassword: ${password}\nPress Ctrl+C to stop.`);
  await server;
}

const folder = process.argv[2] ? resolve(process.env.INIT_CWD ?? '.', process.argv[2]) : root;
if (!existsSync(folder)) fail(`There is no folder ${folder}.`);

// The extension fetches these two itself when they are missing.
await provideTool('uv');
await provideTool('python3.12');
await build();

const desktop = hasDisplay && DESKTOP_COMMANDS.find((command) => outputOf(command, '--version'));
await (desktop ? run(desktop, [`--extensionDevelopmentPath=${root}`, folder]) : openInBrowser(folder));
