import { userEnvironment } from '../../../extension/backends/managed/environment';
import { Install } from '../../../extension/backends/managed/install';
import { LocalShell } from '../../../extension/common/local-shell';
import { runPath } from '../scratch';

/** Installs the locked Agent Server, by the code that installs it for users. */
export default async function installServer() {
  const install = await Install.of({
    home: new LocalShell().home,
    root: runPath('ROOT'),
    env: await userEnvironment(),
  });
  await install.ensure({ report: console.log });
}
