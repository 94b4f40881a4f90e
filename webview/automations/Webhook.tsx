import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import type { AutomationDetail, Listed } from '../../extension/protocol/automations';
import { Button, LinkButton } from '../ui/controls';
import { Notice, ProblemNotice } from '../ui/feedback';
import { TextArea } from '../ui/fields';
import { Section } from '../ui/layout';
import { useAction } from '../ui/requests';
import { CopyButton } from '../ui/text/CopyButton';
import { command, host } from './host';

export function Webhook({
  automation,
  webhook,
}: {
  automation: Listed;
  webhook: NonNullable<AutomationDetail['webhook']>;
}) {
  const { url, signatureHeader, onlyDeliveries } = webhook;
  const { origin, pathname } = new URL(url);
  const target = { automation: automation.id };
  return (
    <Section title={l10n.t('Webhook')}>
      <dl className="facts">
        <dt>{l10n.t('Address')}</dt>
        <dd>
          <code>{url}</code> <CopyButton text={url} label={l10n.t('Copy address')} />
        </dd>
        <dt>{l10n.t('Secret')}</dt>
        <dd>
          <LinkButton onClick={command('copyWebhookSecret', target)}>{l10n.t('Copy secret')}</LinkButton>
          {' · '}
          <LinkButton onClick={command('rotateWebhookSecret', target)}>{l10n.t('Rotate…')}</LinkButton>
        </dd>
        <dt>{l10n.t('Signature')}</dt>
        <dd>{l10n.t('HMAC-SHA256 of the body, in hex, in the header {0}', signatureHeader)}</dd>
        <dt>{l10n.t('From outside')}</dt>
        <dd>
          {onlyDeliveries
            ? l10n.t(
                'Point a tunnel or a reverse proxy at {0}. That port takes signed deliveries and nothing else.',
                origin,
              )
            : l10n.t(
                'In your reverse proxy, expose only POST {0}. The rest of that server can run commands.',
                pathname,
              )}
        </dd>
      </dl>
      <TestEvent automation={automation} sample={webhook.sample} />
    </Section>
  );
}

function TestEvent({ automation, sample }: { automation: Listed; sample: string }) {
  const [body, setBody] = useState(sample);
  const [started, setStarted] = useState<boolean>();
  const { busy, problem, run } = useAction();
  const send = () =>
    run(async () => {
      setStarted(undefined);
      setStarted(await host.sendTestEvent(automation.id, body));
    });
  return (
    <details>
      <summary>{l10n.t('Send a test event')}</summary>
      <div className="form">
        <TextArea className="code" label={l10n.t('Event body')} rows={8} value={body} onChange={setBody} />
        <div className="actions">
          <Button disabled={busy} onClick={send}>
            {l10n.t('Send')}
          </Button>
        </div>
        <ProblemNotice problem={problem} />
        <div aria-live="polite">
          {started && <Notice>{l10n.t('The event started a run.')}</Notice>}
          {started === false && (
            <Notice level="warning">
              {automation.enabled
                ? l10n.t('The event arrived, but it does not match the chosen events or the filter.')
                : l10n.t('The event arrived, but the automation is off.')}
            </Notice>
          )}
        </div>
      </div>
    </details>
  );
}
