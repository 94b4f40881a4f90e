// `npm test` runs the checks and every suite; `npm test -- <file or folder>… [-g pattern]` runs only those tests.
import { relative, resolve, sep } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { isOffline } from './network.mjs';
import { root } from './places.mjs';
import { fail, run } from './programs.mjs';
import { findTests, runSuite } from './suites.mjs';
import { provideTestTools } from './tools.mjs';

const CHECKS = {
  lint: 'oxlint -c config/oxlint.config.mjs --type-aware extension webview config test',
  format: 'prettier --check --log-level warn .',
  'extension types': 'tsc -p extension',
  'webview types': 'tsc -p webview',
};

/** Suites share nothing but finished downloads, so two lanes run side by side. The first prints as it goes. */
const LANES = [['server'], ['unit', 'host', 'ui', 'containers']];

async function runCheck(command) {
  const [program, ...args] = command.split(' ');
  const { failed, all } = await execa(program, args, {
    cwd: root,
    preferLocal: true,
    localDir: root,
    all: true,
    reject: false,
  });
  return { passed: 0, failed: Number(failed), output: all };
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { grep: { type: 'string', short: 'g' } },
});
const isWholeRun = positionals.length === 0 && !values.grep;
const paths = positionals.map((path) =>
  relative(root, resolve(process.env.INIT_CWD ?? '.', path)).replaceAll(sep, '/'),
);
for (const path of paths)
  if (!LANES.flat().some((name) => findTests([path])[name])) fail(`No suite has a test at ${path}.`);
const tests = findTests(paths.length > 0 ? paths : ['test']);
const lanes = LANES.map((lane) => lane.filter((name) => tests[name])).filter((lane) => lane.length > 0);

if (isWholeRun || lanes.flat().some((name) => name !== 'unit')) {
  await provideTestTools();
  await run(process.execPath, ['config/scripts/build.mjs']);
  if (!isOffline) await run(process.execPath, ['config/scripts/prepare.mjs']);
}

const interruption = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => interruption.abort());

const results = [];
async function record(name, work) {
  if (interruption.signal.aborted) return;
  const started = Date.now();
  const result = await work();
  results.push({ name, seconds: Math.round((Date.now() - started) / 1000), ...result });
}

if (isWholeRun) for (const [name, command] of Object.entries(CHECKS)) await record(name, () => runCheck(command));
await Promise.all(
  lanes.map(async (lane, position) => {
    const options = { grep: values.grep, live: position === 0, signal: interruption.signal };
    for (const name of lane) await record(name, () => runSuite(name, tests[name], options));
  }),
);

for (const { name, output } of results) if (output) console.log(`--- ${name} ---\n${output}\n`);
for (const { name, failed, seconds } of results) console.log(`${failed ? '✖' : '✔'} ${name} (${seconds} s)`);
const total = (count) => results.reduce((sum, result) => sum + result[count], 0);
console.log(`\n${total('passed')} passed, ${total('failed')} failed`);
process.exitCode = total('failed') > 0 || total('passed') === 0 || interruption.signal.aborted ? 1 : 0;
