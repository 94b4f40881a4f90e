import { logTo, log } from '../../common/log';
import { takeAssignment } from './assignment';
import { Runner } from './runner';
import { sit } from './sitter';

const print = (line: string) => void process.stdout.write(`${new Date().toISOString()} ${line}\n`);
logTo({ debug() {}, info: print, warn: print, error: print });

/**
 * The automation service starts this for each run, and its script says `crashed` after a run that died. The supervisor
 * says `sit`, and may be of an earlier release.
 */
async function main(): Promise<void> {
  if (process.argv[2] === 'sit') return sit();
  const runner = new Runner(takeAssignment(process.env));
  await (process.argv[2] === 'crashed' ? runner.closeAfterCrash() : runner.run());
}

main().then(
  () => process.exit(0),
  (error: unknown) => {
    log.error('The runner failed', error);
    process.exit(1);
  },
);
