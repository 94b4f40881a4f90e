import * as l10n from '@vscode/l10n';
import { Icon, IconButton } from '../../ui/controls';
import { Markdown } from '../../ui/text/Markdown';

export interface SideJob {
  title: string;
  answer?: string;
}

/** A command that is under way, or the answer to a side question. Neither is part of the transcript. */
export function Aside({ title, answer, close }: SideJob & { close: () => void }) {
  return (
    <section className="aside" aria-label={title} aria-live="polite">
      <header>
        <Icon name={answer ? 'comment' : 'loading'} spin={!answer} />
        <strong className="truncate">{title}</strong>
        <IconButton icon="close" label={l10n.t('Dismiss')} onClick={close} />
      </header>
      {answer && (
        <div tabIndex={0}>
          <Markdown text={answer} />
        </div>
      )}
    </section>
  );
}
