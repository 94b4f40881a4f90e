// Runs test/<name>.ts with all that tests have, for `npm run soak` and `npm run screenshots`.
import { isOffline } from './network.mjs';
import { run } from './programs.mjs';
import { runSuite } from './suites.mjs';
import { provideTestTools } from './tools.mjs';

await provideTestTools();
await run(process.execPath, ['config/scripts/build.mjs']);
if (!isOffline) await run(process.execPath, ['config/scripts/prepare.mjs', 'server']);
const [name] = process.argv.slice(2);
const { failed } = await runSuite(name, [`test/${name}.ts`], { live: true, signal: new AbortController().signal });
process.exitCode = failed > 0 ? 1 : 0;
