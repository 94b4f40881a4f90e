import * as l10n from '@vscode/l10n';
import type { ToolState } from '../../protocol/rows';
import { oneLine } from './clip';
import type { Transcript } from './transcript';

const ENDS = new Set(['finished', 'paused', 'error', 'stuck']);

/** Follows the server's status: a wait makes a request of the proposed actions, and an end closes the turn. */
export function foldStatus(execution: string, transcript: Transcript): void {
  const { state } = transcript;
  state.execution = execution;
  if (execution !== 'idle') state.executionSeq = state.seq;
  state.requests = [];
  if (execution !== 'running') transcript.draft = undefined;
  if (execution === 'waiting_for_confirmation' && state.proposed.length > 0) {
    const actions = state.proposed.map(({ action }) => action);
    const warning = actions.some(({ kind }) => kind === 'delegation') ? [l10n.t('A sub-agent that will not ask')] : [];
    const title = oneLine([...warning, ...actions.map(({ detail }) => detail)].join(' · '));
    state.requests = [{ id: state.proposed[0]!.id, title, actions }];
  }
  if (ENDS.has(execution)) endTurn(transcript, execution === 'finished' ? 'done' : 'interrupted');
}

export function endTurn(transcript: Transcript, unfinished: ToolState): void {
  for (const row of transcript.currentTurn()) {
    if (row.kind === 'turnEnd') break;
    if (row.kind === 'tool' && row.state === 'running') transcript.put({ ...row, state: unfinished });
  }
  const { state } = transcript;
  // A goal's verdict comes after the end of the turn that it judges.
  const last = transcript.slice(transcript.total - 3).findLast(({ kind }) => kind !== 'goal');
  if (last && last.turn > 0 && last.kind !== 'turnEnd') transcript.put({ id: `end:${state.seq}`, kind: 'turnEnd' });
}
