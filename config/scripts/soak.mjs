// `npm run soak` strikes conversations with faults. SOAK_FAULTS says how many, and SOAK_SEED which.
import { isOffline } from './network.mjs';
import { run } from './programs.mjs';
import { runSuite } from './suites.mjs';
import { provideTestTools } from './tools.mjs';

await provideTestTools();
await run(process.execPath, ['config/scripts/build.mjs']);
if (!isOffline) await run(process.execPath, ['config/scripts/prepare.mjs', 'server']);
const { failed } = await runSuite('soak', ['test/soak.ts'], { live: true, signal: new AbortController().signal });
process.exitCode = failed > 0 ? 1 : 0;
