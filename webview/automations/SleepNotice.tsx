import * as l10n from '@vscode/l10n';
import { LinkButton } from '../ui/controls';
import { Notice } from '../ui/feedback';
import { command } from './host';

export function SleepNotice() {
  return (
    <Notice>
      {l10n.t(
        'Automations on this machine keep running with every window closed, but nothing runs while it sleeps or is off. A missed schedule runs once when it is back.',
      )}{' '}
      <LinkButton onClick={command('addBackend')}>{l10n.t('Add a remote backend')}</LinkButton>
    </Notice>
  );
}
