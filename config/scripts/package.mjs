import { build, pack } from './vsix.mjs';

await build();
await pack(process.argv[2]);
