import Mocha from 'mocha';
import options from '../../../config/mocha.json';
import { cleanUps } from '../lifecycle';
import { runPath } from '../scratch';

/** Runs the tests that `npm test` selected in this process, and gives the number of failures. */
export async function runMocha(): Promise<number> {
  const { files, grep } = JSON.parse(process.env.AGENT_CANVAS_TEST_SELECTION!);
  const root = runPath('ROOT');
  const mocha = new Mocha({ ...options, grep, reporter: require(`${root}/config/scripts/reporter.cjs`) });
  for (const file of files) mocha.addFile(`${root}/${file}`);

  const runAll = async (moment: keyof typeof cleanUps, title = '') => {
    for (const cleanUp of [...cleanUps[moment]].reverse()) await cleanUp(title);
  };
  let unrecordedFailure: string | undefined;
  const recordFailure = async () => {
    const title = unrecordedFailure;
    unrecordedFailure = undefined;
    if (title) await runAll('failure', title);
  };

  mocha.suite.afterEach('record a failure', recordFailure);
  mocha.suite.afterAll('end the run', () => runAll('run'));
  mocha.suite.beforeAll(() => {
    // A failed `before` runs no `afterEach`.
    for (const suite of mocha.suite.suites) {
      suite.afterAll('record a failure', recordFailure);
      suite.afterAll('close what it opened', () => runAll('suite'));
    }
  });
  return new Promise((resolve) => mocha.run(resolve).on('fail', (test) => (unrecordedFailure = test.fullTitle())));
}
