import * as l10n from '@vscode/l10n';
import type { MouseEvent } from 'react';
import type { ChatDetail } from '../../extension/protocol/chat';
import { Icon, IconButton } from '../ui/controls';
import { host, useChat } from './state/chat';

export function Header() {
  const detail = useChat((state) => state.known.detail);
  return (
    <header className="chat-header" data-vscode-context='{"preventDefaultContextMenuItems":true}'>
      {detail && <Whereabouts {...detail} />}
    </header>
  );
}

/** The editor shows its own menu for the conversation wherever a page has a right click. */
function openMenu({ currentTarget }: MouseEvent): void {
  const { left, bottom } = currentTarget.getBoundingClientRect();
  currentTarget.dispatchEvent(
    new PointerEvent('contextmenu', { bubbles: true, cancelable: true, clientX: left, clientY: bottom }),
  );
}

function Whereabouts({ summary, backend }: ChatDetail) {
  const contained = summary.place === 'container';
  const machine = backend.isHere ? l10n.t('Host') : backend.name;
  const boundary = contained
    ? l10n.t('The agent runs in a container, and sees only its clone.')
    : l10n.t(
        'The agent runs on the host, with your rights. Approvals guard against mistakes, not against a hostile agent.',
      );
  return (
    <>
      <h1 className="truncate" title={summary.title}>
        {summary.title}
      </h1>
      <IconButton icon="ellipsis" label={l10n.t('More actions')} onClick={openMenu} />
      <div className="whereabouts">
        <span title={boundary}>
          <Icon name={contained ? 'package' : backend.isHere ? 'vm' : 'remote'} />
          {contained ? l10n.t('Container') : machine}
        </span>
        <button
          className="directory"
          title={l10n.t('Open a terminal in {0}', summary.directory)}
          onClick={() => void host.run('openTerminal', summary.id)}
        >
          <Icon name="folder" />
          <span className="truncate path">
            <bdi>{summary.directory}</bdi>
          </span>
        </button>
        {summary.branch && (
          <span className="branch" title={summary.branch}>
            <Icon name="git-branch" />
            <span className="truncate">{summary.branch}</span>
          </span>
        )}
      </div>
    </>
  );
}
