import {
  chatChannel,
  type ChangedFile,
  type ChatDetail,
  type ChatPatch,
  type Home,
  type Intent,
} from '../../../extension/protocol/chat';
import type { DiffStat } from '../../../extension/protocol/conversation';
import type { Problem } from '../../../extension/protocol/problem';
import { connect, editor, start } from '../../ui/host';
import { applyPatch, NOTHING, remembered, type Known } from './patches';
import { Store, useStore } from './store';

const REMEMBERED_CONVERSATIONS = 8;

/** What lasts for one visit to a conversation. */
interface Visit {
  /** The row to bring into view. Each request is a new object. */
  reveal?: { position: number; text?: string };
  /** Keys of what the user has unfolded or folded. */
  toggled: Record<string, boolean>;
  /** An earlier message that is being rewritten. */
  editing?: { row: string; text: string };
  finding: boolean;
  /** The name of the chip whose menu is open. */
  openChip?: string;
  /** Known while their list is unfolded. */
  changed?: { files: ChangedFile[]; stat: DiffStat };
  problem?: Problem;
}

interface ChatState extends Visit {
  /** Absent while a new one is being written. */
  conversation?: string;
  known: Known;
  home?: Home;
  progress?: string;
  /** What the editor asked for and the composer or the find bar has yet to do. */
  intent: Omit<Intent, 'position'>;
}

const NEW_VISIT: Visit = {
  reveal: undefined,
  toggled: {},
  editing: undefined,
  finding: false,
  openChip: undefined,
  changed: undefined,
  problem: undefined,
};

export const chat = new Store<ChatState>({
  ...NEW_VISIT,
  ...(start as { conversation?: string }),
  known: NOTHING,
  intent: {},
});

export const useChat = <Part>(select: (state: ChatState) => Part) => useStore(chat, select);

const recent = new Map<string, Known>();

function show(conversation: string | undefined, asked: Intent, detail?: ChatDetail, first?: ChatPatch): void {
  const { position, ...intent } = asked;
  const { conversation: previous, known } = chat.state;
  editor.setState({ conversation });
  if (conversation !== previous) {
    const cached = (conversation && recent.get(conversation)) || NOTHING;
    if (conversation) recent.delete(conversation);
    if (previous) recent.set(previous, remembered(known));
    if (recent.size > REMEMBERED_CONVERSATIONS) recent.delete(recent.keys().next().value!);
    chat.set({ ...NEW_VISIT, conversation, known: { ...cached, detail } });
  }
  if (first) patch(first);
  if (position !== undefined) chat.set({ reveal: { position } });
  if (intent.focus) chat.set({ intent, finding: chat.state.finding || intent.focus === 'find' });
}

function patch(arrived: ChatPatch): void {
  const { conversation, known } = chat.state;
  if (arrived.conversation !== conversation) return;
  const next = applyPatch(known, arrived);
  if (!next && known.number !== undefined) void host.ready();
  chat.set({ known: next ?? { ...known, number: undefined } });
}

export const host = connect(chatChannel, {
  show,
  patch,
  changedFiles(conversation: string, files: ChangedFile[], stat: DiffStat) {
    if (conversation === chat.state.conversation) chat.set({ changed: { files, stat } });
  },
  home: (home: Home) => chat.set({ home }),
  progress: (progress: string) => chat.set({ progress }),
  fail: (problem: Problem) => chat.set({ problem }),
});

/** Lets a call run, and shows its failure above the composer. Resolves to whether it succeeded. */
export function attempt(call: Promise<unknown>): Promise<boolean> {
  chat.set({ problem: undefined });
  return call.then(
    () => true,
    (problem: Problem) => {
      chat.set({ problem });
      return false;
    },
  );
}

/** For components that exist only while a conversation is shown. */
export const useConversation = () => useChat((state) => state.conversation!);

/** Whether something is unfolded. It is kept here because rows leave the page when they scroll out of it. */
export function useToggle(key: string, byDefault = false): [open: boolean, toggle: () => void] {
  const open = useChat((state) => state.toggled[key] ?? byDefault);
  return [open, () => chat.set({ toggled: { ...chat.state.toggled, [key]: !open } })];
}
