import * as l10n from '@vscode/l10n';

import type { Server } from '../../../backends/backend';
import type { Backends } from '../../../backends/backends';
import { withProgress } from '../../../common/vscode/commands';

/** A backend's server. If it has to be installed or started first, a notification shows the progress. */
export type Connect = (backend: string) => Promise<Server>;

export function connector(backends: Backends): Connect {
  const connecting = new Map<string, Promise<Server>>();
  return async (id) => {
    const backend = backends.get(id);
    if (backend.server) return backend.server;
    if (!connecting.has(id)) {
      const attempt = withProgress(l10n.t('Connecting to {0}', backend.name), (work) => backend.connect(work));
      connecting.set(
        id,
        attempt.finally(() => connecting.delete(id)),
      );
    }
    return connecting.get(id)!;
  };
}
