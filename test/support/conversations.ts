import { join } from 'node:path';
import { Checkouts } from '../../extension/checkouts/checkouts';
import { LocalShell } from '../../extension/common/local-shell';
import { Conversations } from '../../extension/conversations/conversations';
import { Library } from '../../extension/conversations/library/library';
import type { Starter } from '../../extension/conversations/start';
import { Customization } from '../../extension/customization/customization';
import { scriptedAgents } from './agents';
import { cleanUps } from './lifecycle';
import { runPath } from './scratch';
import { sharedBackends } from './server';

/**
 * What one window wires together, without the editor. Each call is another window on the same home and server, unless
 * given others. It closes at the end of the top-level `describe`.
 */
export async function features({ backends, agents, shell = new LocalShell() }: Partial<Starter> = {}) {
  backends ??= await sharedBackends();
  agents ??= await scriptedAgents(backends);
  const library = new Library(shell.home, join(runPath('ROOT'), 'dist', 'library.js'));
  const parts = {
    shell,
    backends,
    agents,
    library,
    checkouts: new Checkouts(),
    customization: new Customization(shell),
  };
  const conversations = new Conversations(parts);
  const close = async () => {
    cleanUps.suite.delete(close);
    conversations.dispose();
    await library.dispose();
  };
  cleanUps.suite.add(close);
  await conversations.loaded;
  return { ...parts, conversations, close };
}
