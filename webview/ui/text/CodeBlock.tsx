import * as l10n from '@vscode/l10n';
import { memo, useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react';
import { CopyButton } from './CopyButton';
import type { Highlighted } from './highlight';

/** Long code is laid out and coloured a part at a time, and only where it is in view. */
const PART = /(?:.*\n){1,120}|.+/g;
const LONGEST_COLOURED = 20_000;
const COLOUR_DELAY_MS = 80;

export function CodeBlock({ code, language = '' }: { code: string; language?: string }) {
  const name = language.split(/[\s:,]/, 1)[0]!;
  const parts = `${code}\n`.replaceAll(/[\u2028\u2029]/g, ' ').match(PART) ?? [];
  return (
    <div className="code-block">
      <pre tabIndex={0} dir="ltr">
        {parts.map((part, index) => (
          <CodePart key={index} code={part} language={name} />
        ))}
      </pre>
      <CopyButton text={code} label={l10n.t('Copy code')} />
    </div>
  );
}

function present(node: Highlighted, key: number): ReactNode {
  if (node.type !== 'element') return node.type === 'text' ? node.value : null;
  return (
    <span key={key} className={(node.properties.className as string[]).join(' ')}>
      {node.children.map(present)}
    </span>
  );
}

const CodePart = memo(function CodePart({ code, language }: { code: string; language: string }) {
  const element = useRef<HTMLElement>(null);
  const [seen, setSeen] = useState(false);
  const [coloured, setColoured] = useState<{ code: string; nodes: ReactNode }>();
  const lines = code.slice(0, -1);

  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setSeen(true),
    );
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, []);

  const colour = useEffectEvent(async () => {
    const { highlight } = await import('./highlight');
    setColoured({ code: lines, nodes: highlight(lines, language).map(present) });
  });
  const due = seen && language !== '' && lines.length <= LONGEST_COLOURED && coloured?.code !== lines;
  useEffect(() => {
    const timer = due ? setTimeout(() => void colour(), coloured ? COLOUR_DELAY_MS : 0) : undefined;
    return () => clearTimeout(timer);
  }, [due, coloured]);

  const ready = coloured && lines.startsWith(coloured.code) ? coloured : undefined;
  return (
    <code ref={element} style={{ containIntrinsicBlockSize: `auto ${code.split('\n').length - 1}lh` }}>
      {ready?.nodes}
      {code.slice(ready?.code.length)}
    </code>
  );
});
