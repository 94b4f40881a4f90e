import * as l10n from '@vscode/l10n';
import { gistOf } from '../../../extension/protocol/text';
import { GrowingMarkdown } from '../../ui/text/blocks';
import { Markdown } from '../../ui/text/Markdown';
import { Fold } from './Fold';

const KEPT_PARSERS = 200;

const parsers = new Map<string, GrowingMarkdown>();

/** A reply that scrolls back into view is not parsed again. */
function parserOf(id: string): GrowingMarkdown {
  const parser = parsers.get(id) ?? new GrowingMarkdown();
  parsers.set(id, parser);
  if (parsers.size > KEPT_PARSERS) parsers.delete(parsers.keys().next().value!);
  return parser;
}

export function Reply({ id, text }: { id: string; text: string }) {
  return <Markdown text={text} parser={parserOf(id)} />;
}

export function Thought({
  id,
  text,
  live,
  revealed,
}: {
  id: string;
  text: string;
  live?: boolean;
  revealed?: boolean;
}) {
  const gist = live ? l10n.t('Thinking…') : gistOf(text).slice(0, 200);
  return (
    <Fold id={`thought:${id}`} icon={live ? 'loading' : 'lightbulb'} label={gist} startOpen={revealed}>
      <div className="thought">
        <Markdown text={text} />
      </div>
    </Fold>
  );
}
