import * as l10n from '@vscode/l10n';
import { useState } from 'react';
import { isLive, moment, runLook } from '../../extension/protocol/automation-words';
import type { Run } from '../../extension/protocol/automations';
import { IconButton, LinkButton } from '../ui/controls';
import { WhenLoaded } from '../ui/feedback';
import { Section } from '../ui/layout';
import { LineCounts } from '../ui/text/Diff';
import { command, host, language, useLive } from './host';
import { StateIcon } from './StateIcon';

const PAGE = 25;

export function Runs({ automation }: { automation: string }) {
  const [count, setCount] = useState(PAGE);
  const history = useLive(() => host.runs(automation, count));
  const showMore = () => {
    setCount(count + PAGE);
    history.reload();
  };
  const exporter = (
    <IconButton icon="export" label={l10n.t('Export runs…')} onClick={command('exportRuns', { automation })} />
  );
  return (
    <Section title={l10n.t('Runs')} actions={Boolean(history.value?.runs.length) && exporter}>
      <WhenLoaded load={history}>
        {({ runs, more }) => (
          <>
            {runs.length ? (
              <Table automation={automation} runs={runs} />
            ) : (
              <p className="muted">{l10n.t('No runs yet.')}</p>
            )}
            {more && <LinkButton onClick={showMore}>{l10n.t('Show older runs')}</LinkButton>}
          </>
        )}
      </WhenLoaded>
    </Section>
  );
}

function Table({ automation, runs }: { automation: string; runs: Run[] }) {
  const headings = [l10n.t('Status'), l10n.t('Started'), l10n.t('Duration'), l10n.t('Cost'), l10n.t('Result')];
  return (
    <table className="runs">
      <thead>
        <tr>
          {headings.map((heading) => (
            <th key={heading}>{heading}</th>
          ))}
          <th>
            <span className="offscreen">{l10n.t('Actions')}</span>
          </th>
        </tr>
      </thead>
      <tbody>
        {runs.map((run) => (
          <Row key={run.id} automation={automation} run={run} />
        ))}
      </tbody>
    </table>
  );
}

function Row({ automation, run }: { automation: string; run: Run }) {
  const { status, cause, createdAt, endedAt, cost, detail, conversation, changes } = run;
  const target = { automation, run: run.id, conversation };
  const look = runLook(status);
  const causes = { schedule: l10n.t('schedule'), webhook: l10n.t('webhook'), manual: l10n.t('by hand') };
  return (
    <tr>
      <td>
        <StateIcon look={look} /> {look.label}
      </td>
      <td>
        {moment(createdAt, language)} <span className="muted">· {causes[cause]}</span>
      </td>
      <td>{endedAt && status !== 'skipped' && duration(endedAt - createdAt)}</td>
      <td>{cost ? cost.toLocaleString(language, { style: 'currency', currency: 'USD' }) : undefined}</td>
      <td className="result">
        {changes ? (
          <>
            <LinkButton onClick={command('review', target)}>{l10n.t('Review')}</LinkButton> <LineCounts {...changes} />{' '}
            {status !== 'succeeded' && detail}
          </>
        ) : (
          detail
        )}
      </td>
      <td className="run-actions">
        {isLive(status) && (
          <IconButton icon="debug-stop" label={l10n.t('Cancel run')} onClick={command('cancelRun', target)} />
        )}
        {status === 'failed' && (
          <IconButton icon="debug" label={l10n.t('Ask an agent why it failed')} onClick={command('debugRun', target)} />
        )}
        {conversation && (
          <IconButton icon="comment-discussion" label={l10n.t('Open conversation')} onClick={command('open', target)} />
        )}
        {!isLive(status) && (
          <IconButton icon="output" label={l10n.t('Show log')} onClick={command('showRunLog', target)} />
        )}
      </td>
    </tr>
  );
}

function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  const [value, unit] =
    seconds < 120 ? [seconds, 'second'] : seconds < 7200 ? [seconds / 60, 'minute'] : [seconds / 3600, 'hour'];
  return value.toLocaleString(language, { style: 'unit', unit, maximumFractionDigits: 0 });
}
