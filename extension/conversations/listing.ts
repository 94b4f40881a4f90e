import type { ConversationInfo } from '@openhands/typescript-client';
import * as l10n from '@vscode/l10n';
import type { ApprovalMode, Status, Summary } from '../protocol/conversation';
import { usageOf, type Stats } from './rows/usage';
import { readTags } from './tags';

export type Span = [from: number, to: number];

/** What is known of a conversation without reading its events. */
export interface Listing {
  summary: Summary;
  dropped: Span[];
  /** The `updatedAt` up to which its events are in the library. */
  indexedAt?: number;
  /** The latest change of status that has had its checkpoint, by its place in the log. */
  checkpointedSeq?: number;
}

const STATUSES: Record<string, Status> = {
  running: 'working',
  waiting_for_confirmation: 'waiting',
  error: 'failed',
  stuck: 'failed',
};

const MODES: Record<string, ApprovalMode> = { AlwaysConfirm: 'always', ConfirmRisky: 'risky' };

export const statusOf = (execution: string): Status => STATUSES[execution] ?? 'idle';

/** Reads the server's account. What only the events tell is carried over from `previous`. */
export function toListing(info: ConversationInfo, backend: string, previous?: Listing): Listing {
  const { dropped = [], ...tags } = readTags(info.tags);
  const agent = info.agent as { kind?: string; llm?: { model?: string } };
  const acp = agent.kind === 'ACPAgent';
  const directory = tags.directory ?? (info.workspace as { working_dir: string }).working_dir;
  const before = previous?.summary;
  const reported = statusOf(info.execution_status);
  // An ACP agent that waits is still running, as the server sees it.
  const status = reported === 'working' && acp && before?.request ? 'waiting' : reported;
  const summary: Summary = {
    ...before,
    ...tags,
    id: info.id,
    title: info.title ?? tags.title ?? l10n.t('Untitled'),
    status,
    stopped: info.execution_status === 'paused' || undefined,
    request: status === 'waiting' ? before?.request : undefined,
    backend,
    agent: tags.agent ?? (acp ? (info.tags?.acpserver ?? 'ACP') : 'OpenHands'),
    agentKind: acp ? 'acp' : 'openhands',
    model: tags.model ?? (acp ? ((info.current_model_id as string | null) ?? undefined) : agent.llm?.model),
    place: tags.place ?? 'folder',
    folder: tags.folder ?? directory,
    directory,
    parent: tags.parent ?? (info.parent_conversation_id as string | null) ?? undefined,
    pinned: tags.pinned ?? false,
    archived: tags.archived ?? false,
    labels: tags.labels ?? [],
    // The server approves whatever an ACP agent asks, unless our gate is around it.
    approvals: tags.approvals ?? ((!acp && MODES[(info.confirmation_policy as { kind: string }).kind]) || 'never'),
    createdAt: Date.parse(info.created_at!),
    updatedAt: Date.parse(info.updated_at!),
    cost: usageOf(info.stats as Stats | undefined).cost || undefined,
  };
  return { ...previous, summary, dropped };
}
