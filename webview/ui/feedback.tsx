import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { Problem } from '../../extension/protocol/problem';
import { Icon, LinkButton, Progress } from './controls';
import { frame } from './host';
import type { Loaded } from './requests';

export function Notice({ level = 'info', children }: { level?: 'info' | 'warning' | 'error'; children: ReactNode }) {
  return (
    <div className={`notice ${level}`} role={level === 'error' ? 'alert' : undefined}>
      <Icon name={level} />
      <div>{children}</div>
    </div>
  );
}

export function ProblemNotice({ problem, retry }: { problem?: Problem; retry?: () => void }) {
  if (!problem || problem.code === 'cancelled') return null;
  const { fix } = problem;
  return (
    <Notice level="error">
      {problem.message} {fix && <LinkButton onClick={() => void frame.runFix(fix)}>{fix.label}</LinkButton>}{' '}
      {retry && <LinkButton onClick={retry}>{l10n.t('Try again')}</LinkButton>}
    </Notice>
  );
}

export function Empty({ icon, children }: { icon: string; children: ReactNode }) {
  return (
    <div className="empty">
      <Icon name={icon} />
      {children}
    </div>
  );
}

/** Progress, then the failure or the content. */
export function WhenLoaded<T>({ load, children }: { load: Loaded<T>; children: (value: T) => ReactNode }) {
  if (load.problem) return <ProblemNotice problem={load.problem} retry={load.reload} />;
  return load.value === undefined ? <Progress>{l10n.t('Loading…')}</Progress> : children(load.value);
}
