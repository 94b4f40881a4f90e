// Opens an editor that runs the host suite: desktop VS Code if it was downloaded, else code-server.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { format } = require('node:util');
const { runTests } = require('@vscode/test-electron');
const { desktopRecord } = require('../prepare/desktop');
const { createRepository } = require('../repository');
const { runPath, scratchFolder } = require('../scratch');
const { launchBrowser } = require('../workbench/browser');
const { CodeServer, writeSettings } = require('../workbench/code-server');

const extensionDevelopmentPath = runPath('ROOT');
const extensionTestsPath = join(__dirname, 'extension-host.cjs');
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
  await page.exposeFunction('codeAutomationLog', (_level, args) => console.log(format(...args)));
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
