import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import type { Usage } from '../../../extension/protocol/conversation';
import { dollars } from '../../../extension/protocol/stages';
import { LinkButton } from '../../ui/controls';
import { formatNumber } from '../words';

const NEARLY_FULL = 0.8;

const tokens = (count: number) => formatNumber(count, { notation: 'compact' });

export function UsageMeter({ usage, cap, compact }: { usage: Usage; cap?: number; compact?: () => void }) {
  const [open, setOpen] = useState(false);
  const { cost, inputTokens, outputTokens, cachedTokens, contextUsed, contextWindow } = usage;
  if (!cost && !inputTokens && !contextUsed) return null;
  const filled = contextWindow ? Math.min(1, contextUsed / contextWindow) : undefined;
  const context = contextWindow
    ? l10n.t('{0} of {1}', tokens(contextUsed), tokens(contextWindow))
    : tokens(contextUsed);
  const spent = cap ? l10n.t('{0} of {1}', dollars(cost), dollars(cap)) : dollars(cost);
  const facts = [
    [l10n.t('Context'), context],
    [l10n.t('Input tokens'), tokens(inputTokens)],
    [l10n.t('Cached tokens'), tokens(cachedTokens)],
    [l10n.t('Output tokens'), tokens(outputTokens)],
    [l10n.t('Cost'), cost ? spent : l10n.t('Not reported')],
  ];
  return (
    <div
      className="chip usage"
      onBlur={(event) => event.currentTarget.contains(event.relatedTarget) || setOpen(false)}
      onKeyDown={(event) => event.key === 'Escape' && setOpen(false)}
    >
      <button title={l10n.t('Usage')} aria-expanded={open} onClick={() => setOpen(!open)}>
        {cost ? dollars(cost) : l10n.t('{0} tokens', tokens(inputTokens + outputTokens || contextUsed))}
        {filled !== undefined && (
          <>
            <svg viewBox="0 0 14 14" className={filled > NEARLY_FULL ? 'ring full' : 'ring'} aria-hidden>
              <circle />
              <circle pathLength={1} strokeDasharray={`${filled} 1`} />
            </svg>
            {formatNumber(filled, { style: 'percent' })}
          </>
        )}
      </button>
      {open && (
        <div className="menu" tabIndex={-1}>
          <dl>
            {facts.map(([name, value]) => (
              <div key={name} className="spread">
                <dt className="muted">{name}</dt>
                <dd>{value}</dd>
              </div>
            ))}
          </dl>
          {compact && (
            <LinkButton onClick={() => (setOpen(false), compact())}>{l10n.t('Compact the context')}</LinkButton>
          )}
        </div>
      )}
    </div>
  );
}
