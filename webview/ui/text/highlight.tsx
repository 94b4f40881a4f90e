import dockerfile from 'highlight.js/lib/languages/dockerfile';
import powershell from 'highlight.js/lib/languages/powershell';
import { common, createLowlight } from 'lowlight';
import type { ReactNode } from 'react';

const lowlight = createLowlight({ ...common, dockerfile, powershell });

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

function present(node: Node, key: number): ReactNode {
  if (node.type !== 'element') return node.type === 'text' ? node.value : null;
  return (
    <span key={key} className={(node.properties.className as string[]).join(' ')}>
      {node.children.map(present)}
    </span>
  );
}

/** Import it on demand: it holds the grammars. */
export function highlight(code: string, language: string): ReactNode {
  return lowlight.registered(language) ? lowlight.highlight(language, code).children.map(present) : code;
}
