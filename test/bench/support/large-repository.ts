import { execFileSync } from 'node:child_process';
import { Repository } from '../../support/repository';
import { scratchFolder } from '../../support/scratch';

export const CHANGED = 500;

export const fileAt = (index: number) => `src/part${Math.floor(index / 100)}/file${index}.txt`;

const contentOf = (index: number) => `Module ${index}\n${'A line that stays as it is.\n'.repeat(20)}`;

/** A repository with so many files in one commit, a hundred to a folder. */
export function largeRepository(files: number): Repository {
  const repository = new Repository(scratchFolder('large'));
  const entries = Array.from({ length: files }, (_, index) => {
    const content = contentOf(index);
    return `M 644 inline ${fileAt(index)}\ndata ${content.length}\n${content}`;
  });
  const input = `commit refs/heads/main\ncommitter Test <test@example.invalid> 1700000000 +0000\ndata 5\nStart\n${entries.join('')}`;
  repository.git('init', '--initial-branch=main');
  execFileSync('git', ['fast-import', '--quiet'], { cwd: repository.root, input });
  repository.git('reset', '--hard', '--quiet');
  return repository;
}

/** New contents for the first 500 files. */
export const changes = (mark: string) =>
  Object.fromEntries(
    Array.from({ length: CHANGED }, (_, index) => [fileAt(index), `${mark}${index}\n${contentOf(index)}`]),
  );
