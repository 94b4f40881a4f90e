import * as l10n from '@vscode/l10n';
import type { AgentServerClient } from '@openhands/typescript-client/clients';
import { CanvasError } from '../../common/errors';
import type { Shell } from '../../common/shell';
import type { Server } from '../backend';
import { RemoteShell } from '../remote/remote-shell';
import type { ContainerFiles } from './files';
import { awaitBridge, loopbackAddressOf } from './loopback';
import { INSIDE, sharesDownloads } from './spec';

/** The inside of one of our containers. This machine never reads or writes those files itself, since links would lead out. */
export class SandboxShell extends RemoteShell {
  /** Where agents are to be downloaded, if the container reads them from there and cannot download its own. */
  readonly downloads: Shell | undefined;
  private readonly reached = new Set<string>();

  constructor(
    client: AgentServerClient,
    private readonly files: ContainerFiles,
  ) {
    super(client, INSIDE);
    this.downloads = sharesDownloads ? files.shell : undefined;
  }

  /** Makes the values that are web addresses on this machine's loopback work inside too. No other port is opened. */
  async admit(values: unknown[]): Promise<void> {
    for (const address of values.flatMap((value) => loopbackAddressOf(value) ?? [])) {
      if (this.reached.has(address)) continue;
      await this.files.record.update((record) => {
        if (!record) throw removedContainer();
        return { ...record, admitted: [...new Set([...record.admitted, address])] };
      });
      await awaitBridge(this, address);
      this.reached.add(address);
    }
  }
}

export const sandboxOf = ({ shell }: Server) => (shell instanceof SandboxShell ? shell : undefined);

export const removedContainer = () => new CanvasError('no-backend', l10n.t('The container has been removed.'));
