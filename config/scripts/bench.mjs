// `npm run bench [-- name…]` times the product beside Agent Canvas. A name is a file of test/bench/paths/.
import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isOffline, loopbackOnly } from './network.mjs';
import { installPeer } from './peer.mjs';
import { root } from './places.mjs';
import { fail, run } from './programs.mjs';
import { runSuite } from './suites.mjs';
import { provideTestTools } from './tools.mjs';

/** Launching goes first, since it needs servers that have done nothing yet. */
const ORDER = ['launch', 'open', 'list', 'stream'];

const rank = (name) => (ORDER.includes(name) ? ORDER.indexOf(name) : ORDER.length);
const known = globSync('test/bench/paths/*.ts', { cwd: root })
  .map((file) => basename(file, '.ts'))
  .sort((a, b) => rank(a) - rank(b) || a.localeCompare(b));
const asked = process.argv.slice(2);
for (const name of asked)
  if (!known.includes(name)) fail(`There is no path "${name}". Choose from: ${known.join(', ')}.`);

await provideTestTools();
await run(process.execPath, ['config/scripts/build.mjs']);
if (!isOffline) {
  await run(process.execPath, ['config/scripts/prepare.mjs', 'server']);
  await installPeer();
  // Agent Canvas's launcher listens on every interface, and its page holds the server's key.
  if (loopbackOnly().length === 0)
    fail(`The downloads are made. The bench itself needs Linux and a network of its own: run it as root, or as
  unshare -rn sh -c 'ip link set lo up && npm run bench'`);
}

const interruption = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => interruption.abort());

const results = join(root, 'bench-results.json');
writeFileSync(results, '[]\n');
const files = known
  .filter((name) => asked.length === 0 || asked.includes(name))
  .map((name) => `test/bench/paths/${name}.ts`);
const { failed, output } = await runSuite('bench', files, { live: true, signal: interruption.signal });

const digits = (value) => value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 2 : 0 });

function cellsOf({ path, ours, peer, target, unit, against, limit }) {
  const goal = target ? `${digits(target)}x` : limit ? `under ${digits(limit)} ${unit}` : '';
  const isMet = target ? peer / ours >= target : ours < limit;
  return [
    path,
    `${digits(ours)} ${unit}`,
    peer === null ? '' : `${digits(peer)} ${unit}${against ? ` (${against})` : ''}`,
    peer === null ? '' : `${digits(peer / ours)}x`,
    goal && `${goal}: ${isMet ? 'met' : 'missed'}`,
  ];
}

const rows = [
  ['Path', 'Ours', 'Agent Canvas', 'Ratio', 'Target'],
  ...JSON.parse(readFileSync(results, 'utf8')).map(cellsOf),
];
const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
rows.splice(
  1,
  0,
  widths.map((width) => '-'.repeat(width)),
);
for (const row of rows) console.log(`| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`);
if (failed) console.log(`\n${output}\nA path that failed has no figure. Its error is above the table.`);
process.exitCode = failed ? 1 : 0;
