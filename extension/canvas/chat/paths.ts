import { readGit, type Site } from './scope';

const LISTING_LASTS_MS = 10_000;
const SUGGESTIONS = 30;

/** Finds paths to mention. One listing serves all the keys of a mention. */
export class PathFinder {
  private listing?: { key: string; search: Promise<(query: string) => string[]> };
  private expiry?: NodeJS.Timeout;

  /** `listFiles` stands in for git, in a folder that is no repository. */
  constructor(private readonly listFiles: (site: Site) => Promise<string[]>) {}

  async find(site: Site, query: string): Promise<string[]> {
    const key = `${site.backend.id} ${site.directory}`;
    if (this.listing?.key !== key) {
      this.listing = { key, search: this.list(site).then(searchIn) };
      clearTimeout(this.expiry);
      // Made ready for searching, each path takes over a kilobyte.
      this.expiry = setTimeout(() => (this.listing = undefined), LISTING_LASTS_MS).unref();
    }
    return (await this.listing.search)(query);
  }

  private async list(site: Site): Promise<string[]> {
    const listed = await readGit(site, 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
    const files = listed?.split('\0').filter(Boolean) ?? (await this.listFiles(site));
    const folders = new Set<string>();
    for (const file of files) {
      for (let end = file.indexOf('/'); end >= 0; end = file.indexOf('/', end + 1)) folders.add(file.slice(0, end + 1));
    }
    return [...new Set([...folders, ...files])];
  }
}

async function searchIn(paths: string[]) {
  const { go, snapshot } = await import('fuzzysort');
  const targets = snapshot(paths);
  return (query: string) =>
    query
      ? go(query, targets, { limit: SUGGESTIONS, threshold: 0 }).map(({ target }) => target)
      : paths.filter((path) => !/^\.|\/./.test(path)).slice(0, SUGGESTIONS);
}
