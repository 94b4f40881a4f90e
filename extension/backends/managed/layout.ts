import { join } from 'node:path';

/** Where the managed backend keeps its things, under the user's Agent Canvas folder. */
export function layoutOf(home: string) {
  const server = join(home, 'server');
  const automation = join(home, 'automation-service');
  return {
    run: join(home, 'run'),
    logs: join(home, 'logs'),
    log: join(home, 'logs', 'server.log'),
    script: (name: 'automation.py' | 'keeper.py' | 'lean.py' | 'runner.js') => join(home, 'companions', name),
    installs: join(home, 'installs', 'server'),
    catalogue: join(home, 'installs', 'catalogue', 'current'),
    hostServices: join(home, 'service'),
    server,
    settings: join(server, 'settings'),
    encryptionKey: join(server, 'encryption-key.json'),
    automation,
    automationDatabase: join(automation, 'automations.db'),
  };
}
