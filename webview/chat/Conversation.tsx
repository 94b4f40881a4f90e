import '../ui/toolkit';
import { Announcer } from './Announcer';
import { ConversationComposer } from './composer/ConversationComposer';
import { Dock } from './Dock';
import { FindBar } from './FindBar';
import { Header } from './Header';
import { useChat } from './state/chat';
import { Transcript } from './transcript/Transcript';

export function Conversation() {
  const finding = useChat((state) => state.finding);
  return (
    <>
      <Header />
      {finding && <FindBar />}
      <Transcript />
      <Dock />
      <ConversationComposer />
      <Announcer />
    </>
  );
}
