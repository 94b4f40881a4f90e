import * as l10n from '@vscode/l10n';
import type { ServerEvent } from '../../backends/backend';
import { mask } from '../../common/mask';
import type { NoticeRow, ToolRow } from '../../protocol/rows';
import { foldAcp } from '../acp/fold';
import type { Span } from '../listing';
import { readContent } from '../message';
import { clipOutput, oneLine } from './clip';
import type { Events, Known } from './events';
import { endTurn, foldStatus } from './status';
import { outcomeOf, proposalOf, toolRow } from './tools';
import type { Transcript } from './transcript';
import { foldUsage, type Stats } from './usage';

export interface FoldRules {
  acp: boolean;
  dropped: Span[];
}

/** Folds one event into rows. The same log gives the same rows in every window, wherever folding was resumed. */
export function fold(transcript: Transcript, seq: number, event: ServerEvent, { acp, dropped }: FoldRules): void {
  const { state } = transcript;
  state.seq = seq;
  if (event.kind === 'MessageEvent' && event.source === 'user') state.messages++;
  if (dropped.some(([from, to]) => from <= seq && seq <= to)) return foldDropped(event, transcript);
  if (acp && foldAcp(event, transcript)) return;
  if (transcript.draft?.id === event.id) transcript.draft = undefined;
  if (Object.hasOwn(FOLDS, event.kind)) FOLDS[event.kind as keyof Events](event as never, transcript);
  else notice(transcript, event, { text: event.kind, detail: JSON.stringify(event, undefined, 2) });
}

/** A rewound turn leaves no row, but what it cost is still spent. */
function foldDropped(event: ServerEvent, { state }: Transcript): void {
  if (event.key === 'stats') foldUsage(event.value as Stats, event.timestamp, state);
  state.execution = 'idle';
}

type Fold<Event> = (event: Event, transcript: Transcript) => void;

const unseen = () => {};

const FOLDS: { [Kind in keyof Events]: Fold<Known<Kind>> } = {
  MessageEvent(event, transcript) {
    const { id, llm_message: message } = event;
    const { text, images, attachments } = readContent(message.content);
    if (event.source === 'agent') {
      think(transcript, id, message.reasoning_content);
      return say(transcript, event, text);
    }
    if (event.source !== 'user') return notice(transcript, event, { text: oneLine(text), detail: text });
    const { state } = transcript;
    endTurn(transcript, 'interrupted');
    state.turn++;
    if (state.goal === 'interrupted') state.goal = undefined;
    state.turnStartedAt = Date.parse(event.timestamp);
    transcript.put({
      id,
      kind: 'user',
      ordinal: state.messages,
      sentAt: event.timestamp,
      text,
      images,
      attachments,
      skills: event.activated_skills,
    });
  },

  ActionEvent(event, transcript) {
    const { id, action } = event;
    think(transcript, id, event.reasoning_content);
    say(transcript, { id: `${id}:said` }, readContent(event.thought).text);
    if (action?.kind === 'FinishAction') return say(transcript, event, action.message ?? '');
    if (action?.kind === 'ThinkAction') return think(transcript, `${id}:tool`, action.thought);
    if (action) transcript.state.proposed.push({ id, action: proposalOf(event, action) });
    transcript.put(toolRow(event));
  },

  ObservationEvent(event, transcript) {
    const { action_id: id, observation } = event;
    const row = settle(transcript, id);
    if (!row) return;
    if (!observation.task_list || observation.is_error)
      return transcript.put({ ...row, ...outcomeOf(event, row.tool) });
    const tasks = observation.task_list.map(({ title, notes, status }) => {
      return { title, notes, state: status === 'in_progress' ? 'doing' : status === 'done' ? 'done' : 'todo' } as const;
    });
    transcript.put({ id, kind: 'tasks', tasks });
  },

  UserRejectObservation(event, transcript) {
    const row = settle(transcript, event.action_id);
    if (row) transcript.put({ ...row, state: 'denied', output: event.rejection_reason });
  },

  AgentErrorEvent(event, transcript) {
    const started = [...transcript.currentTurn()].find((row) => row.kind === 'tool' && row.call === event.tool_call_id);
    const row = started && settle(transcript, started.id);
    if (!row) return notice(transcript, event, { level: 'error', text: oneLine(event.error), detail: event.error });
    const state = /interrupted/i.test(event.error) ? 'interrupted' : 'failed';
    transcript.put({ ...row, state, ...clipOutput(event.error, event.id) });
  },

  ConversationErrorEvent(event, transcript) {
    notice(transcript, event, failure(event));
    // A run that fails before it began may change no status.
    if (transcript.state.execution !== 'running') foldStatus('error', transcript);
  },

  ServerErrorEvent: (event, transcript) => notice(transcript, event, failure(event)),

  ConversationStateUpdateEvent({ key, value, timestamp }, transcript) {
    if (key === 'execution_status' && value !== 'idle') transcript.state.turnEndedAt = Date.parse(timestamp);
    if (key === 'execution_status') foldStatus(value as string, transcript);
    if (key === 'stats') foldUsage(value as Stats, timestamp, transcript.state);
    if (key === 'goal') foldGoal(value as Goal, transcript);
  },

  HookExecutionEvent(event, transcript) {
    const output = [event.reason, event.error, event.stdout, event.stderr].filter(Boolean).join('\n');
    transcript.put({
      id: event.id,
      kind: 'tool',
      tool: 'hook',
      state: event.blocked ? 'denied' : event.success ? 'done' : 'failed',
      title: oneLine(`${event.hook_event_type}: ${event.hook_command}`),
      exitCode: event.exit_code,
      ...clipOutput(output, event.id),
    });
  },

  Condensation(event, transcript) {
    const text = l10n.t('Compacted the context: {0} events became a summary', event.forgotten_event_ids.length);
    notice(transcript, event, { text, detail: event.summary ?? undefined });
  },
  CondensationSummaryEvent: (event, transcript) =>
    notice(transcript, event, { text: l10n.t('Summary of earlier work'), detail: event.summary }),
  PauseEvent: stopped,
  InterruptEvent: stopped,
  CondensationRequest: unseen,
  SystemPromptEvent: unseen,
  SecurityAnalysisEvent: unseen,
  TokenEvent: unseen,
  LLMCompletionLogEvent: unseen,
  StreamingDeltaEvent: unseen,
};

function say(
  transcript: Transcript,
  event: { id: string } & Pick<Events['MessageEvent'], 'critic_result'>,
  text: string,
) {
  const result = event.critic_result;
  const critic = result ? { score: result.score, message: result.message ?? undefined } : undefined;
  if (text.trim()) transcript.put({ id: event.id, kind: 'agent', text, critic });
}

function think(transcript: Transcript, id: string, text: string | null | undefined): void {
  if (text?.trim()) transcript.put({ id: `${id}:thought`, kind: 'thought', text });
}

/** The row of an action that now has its outcome. */
function settle(transcript: Transcript, action: string): ToolRow | undefined {
  transcript.state.proposed = transcript.state.proposed.filter(({ id }) => id !== action);
  const row = transcript.get(action);
  return row?.kind === 'tool' ? row : undefined;
}

type Said = Pick<NoticeRow, 'text'> & Partial<NoticeRow>;

function notice(transcript: Transcript, { id }: ServerEvent, { detail, ...fields }: Said): void {
  const row = { kind: 'notice', level: 'info', ...fields, detail: detail && clipOutput(detail, id).output } as const;
  const { last } = transcript;
  // The server logs why a run ended after it has logged the end, and the end stays the turn's last row.
  if (last?.kind !== 'turnEnd') return transcript.put({ ...row, id });
  transcript.put({ ...row, id: last.id });
  transcript.put({ id: `end:${transcript.state.seq}`, kind: 'turnEnd' });
}

function stopped(event: ServerEvent, transcript: Transcript): void {
  notice(transcript, event, { text: l10n.t('Stopped') });
}

function failure({ code, detail, classification }: Events['ConversationErrorEvent']): Said {
  const key = { label: l10n.t('Check the key'), command: 'agentCanvas.setUp' };
  const settings = { label: l10n.t('Open settings'), command: 'agentCanvas.openSettings' };
  const handOff = { label: l10n.t('Continue with another agent'), command: 'agentCanvas.handOff' };
  const fix = { auth: key, config: settings, quota: handOff, rate_limit: handOff }[classification?.kind ?? ''];
  return { level: 'error', text: oneLine(mask(detail) || code), detail: mask(`${code}: ${detail}`), fix };
}

interface Goal {
  objective: string;
  status: string;
  iteration: number;
  max_iterations: number;
  verdict?: { score: number; missing: string } | null;
}

function foldGoal({ objective, status, iteration, max_iterations, verdict }: Goal, transcript: Transcript): void {
  transcript.state.goal = status === 'running' || status === 'interrupted' ? status : undefined;
  transcript.put({
    id: `goal:${transcript.state.seq}`,
    kind: 'goal',
    objective,
    state: status,
    round: iteration,
    rounds: max_iterations,
    score: verdict?.score,
    missing: verdict?.missing || undefined,
  });
}
