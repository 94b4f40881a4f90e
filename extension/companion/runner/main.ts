import { logTo, log } from '../../common/log';
import { takeAssignment } from './assignment';
import { Runner } from './runner';

const print = (line: string) => void process.stdout.write(`${new Date().toISOString()} ${line}\n`);
logTo({ debug() {}, info: print, warn: print, error: print });

/** The automation service starts this for each run. The script that calls it says `crashed` after a run that died. */
async function main(): Promise<void> {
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
