import * as l10n from '@vscode/l10n';
import type { ServerEvent } from '../../backends/backend';
import { EDITS, NOTE, type Note, type Notice } from '../../protocol/gate';
import { oneLine } from '../rows/clip';
import type { Transcript } from '../rows/transcript';
import { fieldsOf, listOf, textOf } from './calls';
import { endDraft, settleDraft } from './draft';
import { runningRow, toolRow } from './tool-rows';

const SAID = 'said:';
/** The server's words for a turn in which the agent said nothing. */
const NO_REPLY = '(No response from ACP server)';

/** Sees every event of an ACP conversation first. Returning true keeps it from the common fold. */
export function foldAcp(event: ServerEvent, transcript: Transcript): boolean {
  const { state } = transcript;
  switch (event.kind) {
    case 'ACPToolCallEvent': {
      const note = fieldsOf(event.raw_input)[NOTE];
      if (note) foldNote(note as Note, event.id, transcript);
      else transcript.put(toolRow(event));
      return true;
    }
    case 'ActionEvent':
      return isRepeat(event, transcript);
    case 'MessageEvent':
      endDraft(transcript);
      // The end of a replay can be missing from the log, and must not hide the start of the next run.
      if (event.source === 'user') state.replaying = false;
      return event.source === 'agent' && foldFailure(event, transcript);
    case 'ConversationErrorEvent': {
      // A failure to start is reported twice, the second time without its cause.
      const [last, before] = transcript.currentTurn();
      const latest = last?.kind === 'turnEnd' ? before : last;
      event.detail = textOf(event.detail)?.replace(/^\[-\d+\] (Internal error: )?/, '');
      return event.source === 'environment' && latest?.kind === 'notice' && latest.level === 'error';
    }
    case 'ConversationStateUpdateEvent': {
      if (event.key !== 'execution_status' || !state.replaying) return false;
      state.replaying = event.value === 'finished';
      return event.value === 'finished' || event.value === 'running';
    }
    default:
      return false;
  }
}

function foldNote(note: Note, id: string, transcript: Transcript): void {
  const { state } = transcript;
  switch (note.type) {
    case 'text':
      settleDraft(transcript, note.text);
      return transcript.put({ id: SAID + id, kind: 'agent', text: note.text });
    case 'thought':
      return transcript.put({ id: SAID + id, kind: 'thought', text: note.text });
    case 'progress': {
      const row = runningRow(note.id, note.call);
      return transcript.put({ ...transcript.get(row.id), ...row });
    }
    case 'tasks':
      return transcript.put({ id: `tasks:${state.messages}`, kind: 'tasks', tasks: note.tasks });
    case 'notice':
      return transcript.put({ id, kind: 'notice', level: 'info', text: wordsFor(note.notice) });
    case 'abilities':
      state.abilities = { ...state.abilities, ...note.abilities };
      return;
    case 'request': {
      const { title, allowKind } = note.request;
      const covers = allowKind === EDITS ? l10n.t('edits in this checkout') : allowKind;
      state.requests = [...state.requests, { ...note.request, title: oneLine(title), allowKind: covers }];
      return;
    }
    case 'closed':
      state.requests = state.requests.filter((request) => request.id !== note.request);
      return;
    case 'skipped':
      state.replaying = true;
  }
}

/** The server ends a turn with all of its text joined up, which the gate has already given in its right order. */
function isRepeat(event: ServerEvent, transcript: Transcript): boolean {
  endDraft(transcript);
  for (const row of transcript.currentTurn()) if (row.id.startsWith(SAID)) return true;
  const message = textOf(fieldsOf(event.action).message)?.trim();
  return !message || (message === NO_REPLY && !event.reasoning_content);
}

/** The server reports its own failures as if the agent had said them. */
function foldFailure(event: ServerEvent, transcript: Transcript): boolean {
  const text = textOf(listOf(fieldsOf(event.llm_message).content)[0]?.text) ?? '';
  if (text.startsWith('ACP prompt timed out')) {
    const silent = l10n.t('The agent was silent for too long, so its turn was ended.');
    transcript.put({ id: event.id, kind: 'notice', level: 'error', text: silent, detail: text });
    return true;
  }
  // An error event with the same words follows.
  return text.startsWith('ACP error: ');
}

function wordsFor(notice: Notice): string {
  return {
    stopped: l10n.t('Stopped'),
    stoppedEarly: l10n.t('Stopped before the agent got the message'),
    restarted: l10n.t('The agent could not restore its session, so it was given the conversation so far'),
    reasonWaits: l10n.t('The agent gets your reason with your next message'),
    limit: l10n.t('The agent reached its limit for one turn'),
    refusal: l10n.t('The agent refused to go on'),
  }[notice];
}
