import * as l10n from '@vscode/l10n';
import type { McpEntry, McpHealth } from '../../../extension/protocol/mcp';
import { Button, Icon, IconButton, Progress } from '../../ui/controls';
import { Notice } from '../../ui/feedback';
import { Item } from '../../ui/layout';
import { EnabledBox, Folded, useRowAction } from '../addons/parts';
import { joinWords } from './command-line';
import { host } from './host';

interface Props {
  backend: string;
  entry: McpEntry;
  testing: boolean;
  onTest: () => void;
  onEdit: () => void;
  reload: () => void;
}

export function McpRow({ backend, entry, testing, onTest, onEdit, reload }: Props) {
  const { draft, needsSignIn, health } = entry;
  const { name } = draft;
  const { run, outcome, busy } = useRowAction(reload);
  const signIn = () => void run(() => host.signIn(backend, name), l10n.t('Waiting for you to sign in…'));
  return (
    <Item
      title={name}
      detail={<div className="exact clamped">{draft.url || joinWords([draft.command, ...draft.args])}</div>}
      actions={
        <>
          {needsSignIn ? (
            <Button primary disabled={busy} onClick={signIn}>
              {l10n.t('Sign in')}
            </Button>
          ) : (
            <>
              {draft.auth === 'oauth' && (
                <IconButton icon="sign-in" label={l10n.t('Sign in to {0} again', name)} onClick={signIn} />
              )}
              <IconButton icon="beaker" label={l10n.t('Test {0}', name)} onClick={() => testing || onTest()} />
            </>
          )}
          <IconButton icon="edit" label={l10n.t('Edit {0}', name)} onClick={onEdit} />
          <IconButton
            icon="trash"
            label={l10n.t('Remove {0}', name)}
            onClick={() => void run(() => host.remove(backend, name))}
          />
          <EnabledBox
            name={name}
            value={entry.enabled}
            onChange={(value) => run(() => host.setEnabled(backend, name, value))}
          />
        </>
      }
    >
      {testing ? <Progress>{l10n.t('Testing…')}</Progress> : health && <Health health={health} />}
      {outcome}
    </Item>
  );
}

function Health({ health }: { health: McpHealth }) {
  if ('error' in health) return <Notice level="error">{health.error}</Notice>;
  const summary = (
    <>
      <span className="healthy">
        <Icon name="pass" />
      </span>{' '}
      {l10n.t('Works. Tools: {0}', health.tools.length)}
    </>
  );
  return <Folded summary={summary}>{health.tools.join(', ')}</Folded>;
}
