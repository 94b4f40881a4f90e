import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { partsBelow } from '../../common/files';

/** Names of files and folders that decide what tools and agents run. */
const CONFIGURATION = [
  /^\.(?!git(ignore|keep)$)/,
  // It makes its folder a git repository, whose `config` can have a mere `git status` run a program.
  /^head$/,
  /^(agents|claude|gemini)(\.\w+)?\.md$/,
  /^(package|composer|deno|opencode)\.jsonc?$/,
  /^((gnu)?make|just|rake|gem|docker|container|jenkins|vagrant)file(\.|$)/,
  /^(pyproject|cargo|mise|uv|bunfig)\.toml$/,
  /^(setup|conftest|noxfile|sitecustomize)\.py$/,
  /^(setup\.cfg|tox\.ini|pytest\.ini|build\.rs|pom\.xml|cmakelists\.txt|gradlew|mvnw|node_modules)$/,
  /^((docker-)?compose|taskfile|lefthook|pnpm-workspace)\.ya?ml$/,
  /\.(config\.\w+|code-workspace|gradle(\.kts)?)$/,
];

/** Where a path really leads, even if its last parts are yet to be made. Throws for a link that leads nowhere. */
function realPath(path: string): string {
  if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  return join(realPath(dirname(path)), basename(path));
}

/** The parts of the way from the checkout to where a path really leads; `undefined` if that is outside, or unclear. */
export function partsInside(root: string, cwd: string, path: string): string[] | undefined {
  // After a link, `..` is not the folder that it seems to be. Agents expand `~` and `@` themselves.
  if (path.split(/[\\/]/).includes('..') || /^[~@]|^file:/.test(path)) return undefined;
  try {
    return partsBelow(realPath(root), realPath(resolve(cwd, path)));
  } catch {
    return undefined;
  }
}

/** Whether an edit of this path stays in the checkout, where it can be reviewed and rewound, and configures no tool. */
export function isOrdinaryFile(root: string, cwd: string, path: string): boolean {
  const parts = partsInside(root, cwd, path);
  if (!parts) return false;
  const real = join(root, ...parts);
  const file = existsSync(real) && lstatSync(real);
  if (file && (!file.isFile() || file.nlink > 1)) return false;
  // A link's own name counts too: `.mcp.json` configures a tool wherever it points.
  const names = [...parts, basename(path)];
  return !names.some((name) => CONFIGURATION.some((pattern) => pattern.test(name.toLowerCase())));
}
