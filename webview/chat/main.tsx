import { mount } from '../ui/mount';
import './chat.css';
import * as l10n from '@vscode/l10n';
import { TaskComposer } from './composer/TaskComposer';
import { chat, host, useChat } from './state/chat';
import { Store, useStore } from './state/store';
import { Welcome } from './Welcome';

const late = new Store<{ module?: typeof import('./Conversation') }>({});

function Chat() {
  const conversation = useChat((state) => state.conversation);
  const { module } = useStore(late, (state) => state);
  const context = JSON.stringify({ conversation, webviewSection: conversation && 'conversation' });
  return (
    <main className="chat" data-vscode-context={context}>
      {conversation ? (
        module && <module.Conversation key={conversation} />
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

// Setting up Markdown and the toolkit takes longer than all else, so an empty chat is painted first.
const loadLate = async () => late.set({ module: await import('./Conversation') });
if (chat.state.conversation) void loadLate();
else requestAnimationFrame(() => setTimeout(() => void loadLate()));
