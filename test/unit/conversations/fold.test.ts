import assert from 'node:assert/strict';
import { fold } from '../../../extension/conversations/rows/fold';
import { Transcript } from '../../../extension/conversations/rows/transcript';
import { NOTE } from '../../../extension/protocol/gate';
import { call, command, event, message, stats, status, turn } from '../../support/events';

function folded(events) {
  const transcript = new Transcript();
  events.forEach((one, seq) => fold(transcript, seq, one, { acp: false, dropped: [] }));
  return { rows: transcript.slice(0), state: transcript.state };
}

describe('Folding events into rows', () => {
  it('gives each kind of tool its own kind of row', () => {
    const cases = [
      [{ kind: 'FileEditorAction', command: 'view', path: '/a' }, 'read', '/a'],
      [{ kind: 'GrepAction', pattern: 'needle', path: '/src' }, 'search', 'needle'],
      [{ kind: 'GlobAction', pattern: '*.ts' }, 'search', '*.ts'],
      [{ kind: 'BrowserNavigateAction', url: 'http://localhost' }, 'browser', 'http://localhost'],
      [{ kind: 'MCPToolAction', data: { q: 1 } }, 'mcp', 'tool'],
      [{ kind: 'TaskAction', description: 'Explore' }, 'delegate', 'Explore'],
      [{ kind: 'InvokeSkillAction', name: 'github' }, 'skill', 'github'],
      [{ kind: 'SwitchLLMAction', profile_name: 'Large' }, 'model', 'Large'],
      [{ kind: 'PlanningFileEditorAction', command: 'create', path: '/PLAN.md' }, 'plan', '/PLAN.md'],
      [{ kind: 'SomethingNewAction' }, 'other', 'tool'],
    ];
    const { rows } = folded(cases.flatMap(([action]) => call(action, 'Result')));
    assert.deepEqual(
      rows.map(({ tool, title, state, output }) => [tool, title, state, output]),
      cases.map(([, tool, title]) => [tool, title, 'done', 'Result']),
    );
  });

  it('shows thoughts, the final answer with its critic, screenshots, hooks, goals and condensations', () => {
    const [finish, finished] = call({ kind: 'FinishAction', message: 'Bye.' }, 'Bye.');
    const goal = {
      objective: 'Ship',
      status: 'running',
      iteration: 1,
      max_iterations: 3,
      verdict: { score: 0.5, missing: 'Tests' },
    };
    const { rows } = folded([
      ...call({ kind: 'ThinkAction', thought: 'Hmm.' }, 'Logged.'),
      ...call({ kind: 'BrowserGetStateAction' }, '', { screenshot_data: 'iVBOR' }),
      event('HookExecutionEvent', {
        hook_event_type: 'Stop',
        hook_command: 'lint',
        blocked: true,
        reason: 'Fix it',
        exit_code: 2,
      }),
      event('ConversationStateUpdateEvent', { key: 'goal', value: goal }),
      event('Condensation', { forgotten_event_ids: ['a', 'b'], summary: 'So far' }),
      event('TokenEvent'),
      { ...finish, critic_result: { score: 0.9 } },
      finished,
    ]);
    assert.deepEqual(
      rows.map(({ kind }) => kind),
      ['thought', 'tool', 'tool', 'goal', 'notice', 'agent'],
    );
    assert.equal(rows[1].image, 'data:image/png;base64,iVBOR');
    assert.deepEqual([rows[2].state, rows[2].output], ['denied', 'Fix it']);
    assert.deepEqual([rows[3].round, rows[3].score, rows[3].missing], [1, 0.5, 'Tests']);
    assert.equal(rows[5].critic.score, 0.9);
  });

  it('gives an unknown kind of event a plain row', () => {
    for (const kind of ['BrandNewEvent', 'constructor']) {
      const [row] = folded([event(kind, { answer: 42 })]).rows;
      assert.equal(row.text, kind);
      assert.match(row.detail, /"answer": 42/);
    }
  });

  it('clips a huge output and a huge diff, and names the event that has the rest', () => {
    const lines = (word) => Array.from({ length: 100_000 }, (_, index) => `${word} ${index}\n`).join('');
    const events = [
      ...command('cat log', `start${'x'.repeat(5e6)}end`),
      ...call({ kind: 'FileEditorAction', command: 'create', path: '/a' }, '', {
        old_content: lines('old'),
        new_content: lines('new'),
      }),
    ];
    const { rows } = folded(events);
    assert.ok(JSON.stringify(rows).length < 20_000);
    assert.match(rows[0].output, /^start[^]*end$/);
    assert.deepEqual(
      rows.map(({ clippedFrom }) => clippedFrom),
      [events[1].id, events[3].id],
    );
    assert.equal(rows[1].diff.added, 100_000);
  });

  it('makes one request of a batch of actions, and drops it when the run dies', () => {
    const waiting = [
      message('user', 'Go'),
      status('running'),
      command('one')[0],
      command('two')[0],
      status('waiting_for_confirmation'),
    ];
    assert.deepEqual(
      folded(waiting).state.requests.map(({ actions }) => actions.map(({ detail }) => detail)),
      [['one', 'two']],
    );
    const { state, rows } = folded([...waiting, status('error')]);
    assert.deepEqual(state.requests, []);
    assert.deepEqual(
      rows.map((row) => row.state ?? row.kind),
      ['user', 'interrupted', 'interrupted', 'turnEnd'],
    );
  });

  it('sees the next run of an ACP agent after a replay whose end was never logged', () => {
    const transcript = new Transcript();
    const skipped = event('ACPToolCallEvent', { raw_input: { [NOTE]: { type: 'skipped' } } });
    const events = [message('user', 'One'), status('running'), skipped, message('user', 'Two'), status('running')];
    events.forEach((one, seq) => fold(transcript, seq, one, { acp: true, dropped: [] }));
    assert.equal(transcript.state.executionSeq, 4);
  });

  it('never gives a padded command the title of its harmless start', () => {
    const padded = command(`npm${' '.repeat(393)}test; rm -r src`)[0];
    const { state } = folded([message('user', 'Go'), status('running'), padded, status('waiting_for_confirmation')]);
    assert.equal(state.requests[0]!.title, 'npm test…');
  });

  it('books cost on the day that it arose', () => {
    const { state } = folded(turn('Go', stats(1, '2027-01-01T23:59:00'), stats(1.5, '2027-01-02T00:01:00')));
    assert.deepEqual(state.costByDay, { '2027-01-01': 1, '2027-01-02': 0.5 });
  });
});
