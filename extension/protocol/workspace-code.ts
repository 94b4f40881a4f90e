export interface Hook {
  event: string;
  matcher: string;
  type: string;
  /** The command line, or the prompt. */
  action: string;
}

/** Something in a repository that would run by itself: its hooks, or one of its plugins. */
export interface WorkspaceCode {
  kind: 'hooks' | 'plugin';
  /** Empty for hooks. */
  name: string;
  path: string;
  /** Names its exact content. */
  digest: string;
  hooks: Hook[];
  /** The files that the digest covers. */
  files: string[];
  /** Why it cannot be allowed. */
  problem?: string;
  allowed: boolean;
}

/** `directory` is where an agent works: the user's `folder`, or a worktree of it. */
export interface WorkPlace {
  directory: string;
  folder: string;
}
