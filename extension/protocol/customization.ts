import type { Channel } from './channel';
import type { WorkspaceCode } from './workspace-code';

export type AddonKind = 'skills' | 'plugins';

/** A skill or a plugin. One of the `catalogue` is not on the backend yet. */
export interface Addon {
  name: string;
  description: string;
  origin: 'installed' | 'personal' | 'project' | 'public' | 'catalogue';
  enabled: boolean;
  /** Where it came from, or where it lies. */
  source?: string;
  /** A skill's trigger words, or a plugin's skills. */
  words: string[];
}

export interface AddonsHost {
  list(backend: string, kind: AddonKind): Promise<Addon[]>;
  install(backend: string, kind: AddonKind, source: string): Promise<unknown>;
  installFromCatalogue(backend: string, kind: AddonKind, name: string): Promise<unknown>;
  update(backend: string, kind: AddonKind, name: string): Promise<void>;
  uninstall(backend: string, kind: AddonKind, name: string): Promise<void>;
  setEnabled(backend: string, kind: AddonKind, addon: Addon, enabled: boolean): Promise<void>;
  /** Opens its text in an editor. */
  view(backend: string, kind: AddonKind, addon: Addon): Promise<void>;
  useInChat(backend: string, kind: AddonKind, addon: Addon): Promise<void>;
}

export const addonsChannel: Channel<AddonsHost, object> = { name: 'addons' };

export interface FolderCode {
  folder: string;
  directory: string;
  /** It is a folder that is open in this window. */
  editable: boolean;
  code: WorkspaceCode[];
}

export interface HooksHost {
  /** Of that conversation's checkout, or else of the open folders. */
  list(backend: string, conversation?: string): Promise<FolderCode[]>;
  setAllowed(folder: string, digest: string, allowed: boolean): Promise<void>;
  /** Opens a file, given by its path from `root`. */
  open(backend: string, conversation: string | undefined, root: string, file: string): Promise<void>;
  /** Opens the folder's hooks file, which starts as an example. */
  edit(folder: string): Promise<void>;
}

export const hooksChannel: Channel<HooksHost, object> = { name: 'hooks' };
