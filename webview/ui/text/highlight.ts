import dockerfile from 'highlight.js/lib/languages/dockerfile';
import powershell from 'highlight.js/lib/languages/powershell';
import { common, createLowlight } from 'lowlight';

const lowlight = createLowlight({ ...common, dockerfile, powershell });

export type Highlighted = ReturnType<typeof lowlight.highlight>['children'][number];

/** Import it on demand: it holds the grammars. It shares nothing with the page, which so stays one file. */
export function highlight(code: string, language: string): Highlighted[] {
  return lowlight.registered(language) ? lowlight.highlight(language, code).children : [{ type: 'text', value: code }];
}
