// `npm run bench:gate` times what the ACP gate adds to a turn, and how long an answer takes to reach the agent.
import { run } from './programs.mjs';
import { runSuite } from './suites.mjs';

await run(process.execPath, ['config/scripts/build.mjs']);
const { failed } = await runSuite('bench', ['test/bench/gate.ts'], {
  live: true,
  signal: new AbortController().signal,
});
process.exitCode = failed > 0 ? 1 : 0;
