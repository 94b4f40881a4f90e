import type { Server } from '../backends/backend';

export declare class Customization {
  /** What the workspace and the user's choices add to a create request: approved hooks, plugins. Opens no dialog. */
  additions(
    server: Server,
    task: { directory: string; folder: string; plugins?: string[] },
  ): Promise<Record<string, unknown>>;
  /** The skills that a slash menu can offer in a folder. */
  skills(server: Server, directory?: string): Promise<{ name: string; description: string }[]>;
}
