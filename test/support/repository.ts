import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchFolder } from './scratch';

type Files = Record<string, string | Uint8Array>;

/** A folder under git, such as a throwaway repository or an agent's worktree. */
export class Repository {
  constructor(readonly root: string) {}

  path(file: string): string {
    return join(this.root, file);
  }

  /** Gives the output without its last newline, and throws when git fails. */
  git(...args: string[]): string {
    return execFileSync('git', args, { cwd: this.root, encoding: 'utf8', stdio: 'pipe' }).replace(/\n$/, '');
  }

  write(files: Files): void {
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(file)), { recursive: true });
      writeFileSync(this.path(file), content);
    }
  }

  read(file: string): string {
    return readFileSync(this.path(file), 'utf8');
  }

  has(file: string): boolean {
    return existsSync(this.path(file));
  }

  /** Writes `files`, commits everything, and gives the commit's id. */
  commit(files: Files = {}, message = 'Change files'): string {
    this.write(files);
    this.git('add', '--all');
    this.git('commit', '--allow-empty', '--message', message);
    return this.git('rev-parse', 'HEAD');
  }
}

/** A throwaway repository with `files` in one commit on `main`. */
export function createRepository(files: Files = { 'README.md': '# Sample\n' }, name = 'repository'): Repository {
  const repository = new Repository(scratchFolder(name));
  repository.git('init', '--initial-branch=main');
  repository.commit(files, 'Start');
  return repository;
}
