import './text.css';
import { memo } from 'react';
import { Exact } from './Exact';

const LINE_CLASSES: Record<string, string> = { '+': 'inserted', '-': 'deleted', '@': 'gap' };

/** Unified hunks, with no file header. */
export const Diff = memo(function Diff({ patch }: { patch: string }) {
  const lines = patch.split(/\r?\n/);
  return (
    <pre className="diff" tabIndex={0}>
      {lines.slice(patch.startsWith('@') ? 1 : 0).map((line, index) => (
        <code key={index} className={LINE_CLASSES[line.charAt(0)]}>
          {line.startsWith('@') ? '⋯' : <Exact text={line} />}
        </code>
      ))}
    </pre>
  );
});

export function LineCounts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="line-counts">
      <span className="added">+{added}</span> <span className="removed">−{removed}</span>
    </span>
  );
}
