// Opens an editor that runs the host suite: desktop VS Code if it was downloaded, else code-server.
const { existsSync, readFileSync } = require('node:fs');
const { format } = require('node:util');
const { runTests } = require('@vscode/test-electron');
const { timeout } = require('../../../config/mocha.json');
const { desktopRecord } = require('../prepare/desktop');
const { createRepository } = require('../repository');
const { runPath, scratchFolder } = require('../scratch');
const { launchBrowser } = require('../workbench/browser');
const { CodeServer, writeSettings } = require('../workbench/code-server');

/** What the workbench says at every start. */
const CHATTER =
  /^(Resolv\w+ connection|Creating a socket|\[reconnection|\[Service Worker|Creation of workbench|.* additional builtin extensions)/;

const extensionDevelopmentPath = runPath('ROOT');
const extensionTestsPath = require.resolve('./extension-host.cjs');
const workspace = createRepository(undefined, 'workspace').root;

function inDesktop(vscodeExecutablePath) {
  const profile = scratchFolder('profile');
  writeSettings(profile);
  const launchArgs = [workspace, `--user-data-dir=${profile}/data`, `--extensions-dir=${profile}/extensions`];
  launchArgs.push('--use-inmemory-secretstorage');
  return runTests({ vscodeExecutablePath, extensionDevelopmentPath, extensionTestsPath, launchArgs });
}

async function inCodeServer() {
  const [server, browser] = await Promise.all([CodeServer.start(), launchBrowser()]);
  const page = await browser.newPage();
  const { promise: ended, resolve } = Promise.withResolvers();
  const watchdog = setTimeout(() => {
    console.error('The extension host has stopped reporting.');
    resolve(1);
  }, 2 * timeout);
  await page.exposeFunction('codeAutomationLog', (_level, args) => {
    const line = format(...args);
    if (CHATTER.test(line)) return;
    watchdog.refresh();
    console.log(line);
  });
  await page.exposeFunction('codeAutomationExit', resolve);
  page.on('crash', () => resolve(1));
  await page.goto(
    server.urlOf(workspace, {
      extensionDevelopmentPath: server.uriOf(extensionDevelopmentPath),
      extensionTestsPath: server.uriOf(extensionTestsPath),
    }),
  );
  const code = await ended;
  await browser.close();
  return code;
}

const desktop = existsSync(desktopRecord()) && readFileSync(desktopRecord(), 'utf8');
void (desktop ? inDesktop(desktop) : inCodeServer()).then((code) => process.exit(code));
