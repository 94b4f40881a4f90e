import './text.css';
import Anser from 'anser';
import { memo } from 'react';

/** A progress bar draws over its line: only its last state counts. */
const lastState = (line: string) => line.split('\r').findLast(Boolean) ?? '';

/** The sixteen named colours are the theme's. */
function colourOf(name: string | null, rgb: string | null): string | undefined {
  if (!name) return undefined;
  if (name === 'ansi-truecolor') return `rgb(${rgb})`;
  const palette = /^ansi-palette-(\d+)$/.exec(name)?.[1];
  if (palette) return `rgb(${Anser.ansiToJson(`\u001b[38;5;${palette}m.`).at(-1)!.fg})`;
  return `var(--vscode-terminal-${name.replaceAll(/-(\w)/g, (_, letter: string) => letter.toUpperCase())})`;
}

/** What a program printed to a terminal. */
export const Ansi = memo(function Ansi({ text }: { text: string }) {
  const shown = text.split('\n').map(lastState).join('\n').trimEnd();
  const runs = Anser.ansiToJson(shown, { use_classes: true, remove_empty: true, hyperlinks: true });
  return (
    <pre className="output" tabIndex={0}>
      {runs.map((run, index) => (
        <span
          key={index}
          className={run.decorations.map((name) => `ansi-${name}`).join(' ')}
          style={{ color: colourOf(run.fg, run.fg_truecolor), background: colourOf(run.bg, run.bg_truecolor) }}
        >
          {run.content}
        </span>
      ))}
    </pre>
  );
});
