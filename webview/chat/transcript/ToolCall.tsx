import * as l10n from '@vscode/l10n';
import { use } from 'react';
import type { ToolKind, ToolRow } from '../../../extension/protocol/rows';
import { IconButton, LinkButton } from '../../ui/controls';
import { Ansi } from '../../ui/text/Ansi';
import { Diff, LineCounts } from '../../ui/text/Diff';
import { Exact } from '../../ui/text/Exact';
import { OpenFile } from '../../ui/text/Inline';
import { Markdown } from '../../ui/text/Markdown';
import { attempt, host, useChat, useConversation } from '../state/chat';
import { Fold } from './Fold';
import { Picture } from './Picture';

const ICONS: Record<ToolKind, string> = {
  command: 'terminal',
  read: 'eye',
  edit: 'edit',
  search: 'search',
  browser: 'globe',
  mcp: 'plug',
  delegate: 'hubot',
  skill: 'book',
  model: 'arrow-swap',
  plan: 'checklist',
  hook: 'symbol-event',
  other: 'tools',
};
const WRITES_MARKDOWN: ToolKind[] = ['delegate', 'skill', 'plan'];
const SMALL_DIFF_LINES = 14;
/** It fits the narrowest sidebar whole. */
const SHORT_TITLE = 24;

function outcomeOf({ state, exitCode }: ToolRow): string | undefined {
  if (state === 'denied') return l10n.t('denied');
  if (state === 'interrupted') return l10n.t('interrupted');
  if (exitCode) return l10n.t('exit {0}', exitCode);
  return state === 'failed' ? l10n.t('failed') : undefined;
}

/** The header already says where the agent works. */
const shorten = (title: string, directory: string) =>
  directory.length > 1 ? title.replace(`${directory}/`, '').replace(`${directory}\\`, '') : title;

export function ToolCall({ row, revealed }: { row: ToolRow; revealed: boolean }) {
  const conversation = useConversation();
  const openFile = use(OpenFile)!;
  const directory = useChat((state) => state.known.detail?.summary.directory ?? '');
  const waits = useChat((state) => row.state === 'running' && state.known.detail?.request !== undefined);
  const { tool, title, path, diff, input, output, image, clippedFrom } = row;
  const outcome = outcomeOf(row);
  const saysMore = input !== undefined && (input !== title || title.length > SHORT_TITLE);
  const smallDiff = diff !== undefined && row.state === 'done' && diff.patch.split('\n').length <= SMALL_DIFF_LINES;
  const line = Number(/^@@ \S+ \+(\d+)/.exec(diff?.patch ?? '')?.[1]) || undefined;
  return (
    <Fold
      id={row.id}
      icon={row.state === 'running' && !waits ? 'loading' : ICONS[tool]}
      label={
        tool === 'command' ? (
          <code>
            <Exact text={title} />
          </code>
        ) : (
          shorten(title, directory)
        )
      }
      startOpen={revealed || smallDiff || image !== undefined || tool === 'plan'}
      note={outcome ? <span className="outcome">{outcome}</span> : diff && <LineCounts {...diff} />}
      action={
        path && (
          <IconButton icon="go-to-file" label={l10n.t('Open {0}', path)} onClick={() => openFile({ path, line })} />
        )
      }
    >
      <div className="tool-body">
        {!diff && (saysMore || !(output ?? image)) && (
          <pre className="output input" tabIndex={0}>
            <Exact text={input ?? title} />
          </pre>
        )}
        {diff && <Diff patch={diff.patch} />}
        {output && (WRITES_MARKDOWN.includes(tool) ? <Markdown text={output} /> : <Ansi text={output} />)}
        {image && <Picture source={image} label={title} />}
        {clippedFrom && (
          <LinkButton onClick={() => void attempt(host.openOutput(conversation, clippedFrom))}>
            {l10n.t('Open all of it in an editor')}
          </LinkButton>
        )}
      </div>
    </Fold>
  );
}
