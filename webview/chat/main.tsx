import { mount } from '../ui/mount';
import './chat.css';
import * as l10n from '@vscode/l10n';
import { Fragment } from 'react';
import { Announcer } from './Announcer';
import { ConversationComposer } from './composer/ConversationComposer';
import { TaskComposer } from './composer/TaskComposer';
import { Dock } from './Dock';
import { FindBar } from './FindBar';
import { Header } from './Header';
import { chat, host, useChat } from './state/chat';
import { Transcript } from './transcript/Transcript';
import { Welcome } from './Welcome';

function Chat() {
  const conversation = useChat((state) => state.conversation);
  const finding = useChat((state) => state.finding);
  const context = JSON.stringify({ conversation, webviewSection: conversation && 'conversation' });
  return (
    <main className="chat" data-vscode-context={context}>
      {conversation ? (
        <Fragment key={conversation}>
          <Header />
          {finding && <FindBar />}
          <Transcript />
          <Dock />
          <ConversationComposer />
          <Announcer />
        </Fragment>
      ) : (
        <>
          <h1 className="offscreen">{l10n.t('New conversation')}</h1>
          <Welcome />
          <TaskComposer />
        </>
      )}
    </main>
  );
}

// On the document, so that the key stops before the window hands it to the editor.
document.addEventListener('keydown', (event) => {
  const modifier = navigator.userAgent.includes('Mac') ? event.metaKey : event.ctrlKey;
  if (event.key !== 'f' || !modifier || event.altKey || !chat.state.conversation) return;
  event.preventDefault();
  event.stopPropagation();
  chat.set({ finding: true, intent: { focus: 'find' } });
});

window.addEventListener('focus', () => {
  void host.focused.asEvent();
  if (document.activeElement === document.body && !chat.state.intent.focus) chat.set({ intent: { focus: 'composer' } });
});

// A file dropped beside the composer would replace the page.
for (const type of ['dragover', 'drop']) document.addEventListener(type, (event) => event.preventDefault());

void host.ready();
mount(<Chat />);
