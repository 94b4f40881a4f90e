import { createBackends } from '../../extension/backends/create';
import { LocalShell } from '../../extension/common/local-shell';
import { shared } from './lifecycle';
import { runPath } from './scratch';

/** The backends of the suite's home. Nothing is started until one is asked to connect. */
export const sharedBackends = shared(
  async () => createBackends({ shell: new LocalShell(), root: runPath('ROOT') }),
  async (backends) => {
    await backends.managed.stop();
    backends.dispose();
  },
);

/** The suite's one managed Agent Server. A test that stops or reconfigures a server makes its own, in `scratchHome()`. */
export const sharedServer = async () => (await sharedBackends()).managed.connect();
