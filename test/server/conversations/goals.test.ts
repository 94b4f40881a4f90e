import assert from 'node:assert/strict';
import { features } from '../../support/conversations';
import { runCommand } from '../../support/openhands-tools';
import { Hold } from '../../support/script';
import { until } from '../../support/until';
import { lastSeen, rowsOf, startTask } from './setup';

describe('Goals, side questions and compacting', () => {
  let window;
  before(async () => (window = await features()));

  it('works in rounds until the judge is content, and can be stopped between them and resumed', async () => {
    const { conversation, script, repository } = await startTask(window, () => [{ text: 'Hello.' }]);
    await conversation.settled();
    await assert.rejects(conversation.pursueGoal('Ship it'), { code: 'needs-never' });
    await conversation.mark({ approvals: 'never' });

    const judging = new Hold();
    const verdict = (score, missing) => ({ text: JSON.stringify({ score, complete: !missing, missing }) });
    const verdicts = [verdict(0.5, 'the tests'), { ...verdict(0.6, 'more'), hold: judging }, verdict(1, '')];
    script.aside = () => verdicts.shift();
    script.add({ text: 'Round one.' }, runCommand('touch tests'), { text: 'Round two.' }, { text: 'Round three.' });
    // As on a busy machine, the second round has acted before its checkpoint is taken.
    const checkout = await conversation.requireCheckout();
    const beginTurn = checkout.beginTurn.bind(checkout);
    checkout.beginTurn = async (turn) => {
      if (turn.endsWith(':3')) await until(() => repository.has('tests'));
      return beginTurn(turn);
    };
    await conversation.pursueGoal(script.prompt('Ship it'));
    await judging.reached;
    assert.equal(conversation.summary.status, 'working');
    await conversation.stop();
    judging.release();
    assert.deepEqual([await conversation.settled(), conversation.detail.canResume], ['idle', true]);

    await conversation.resume();
    assert.equal(await conversation.settled(), 'idle');
    const goals = (await rowsOf(conversation)).filter(({ kind }) => kind === 'goal');
    assert.deepEqual([goals[1].score, goals[1].missing, goals.at(-1).state], [0.5, 'the tests', 'complete']);
    assert.deepEqual([repository.has('tests'), conversation.summary.changes.files], [true, 1]);
  });

  it('answers a side question without storing it, and compacts on request', async () => {
    const steps = () => [1, 2, 3, 4, 5].map((number) => runCommand(`echo ${number}`)).concat({ text: 'Done.' });
    const { conversation, script } = await startTask(window, steps);
    await conversation.settled();
    script.aside = script.otherwise = { text: 'In short.' };
    assert.equal(await conversation.ask('What is left?'), 'In short.');
    await conversation.compact();
    assert.match(await conversation.markdown(), /Compacted the context/);
    await conversation.send({ text: 'Go on' });
    await conversation.settled();
    assert.ok(script.requests.at(-1).messages.length < script.requests[5].messages.length);
    assert.equal(lastSeen(script).includes('What is left'), false);
  });

  it('plans without editing, and builds in the same checkout', async () => {
    const plan = ({ root }) => [
      {
        tools: [
          {
            name: 'planning_file_editor',
            args: {
              command: 'insert',
              path: `${root}/.agents_tmp/PLAN.md`,
              insert_line: 0,
              new_str: 'Step one',
              security_risk: 'LOW',
            },
          },
        ],
      },
      { text: 'Planned.' },
    ];
    const { conversation, script, repository } = await startTask(window, plan, { plan: true });
    assert.equal(await conversation.settled(), 'idle');
    assert.equal(script.requests[0].tools.includes('terminal'), false);
    assert.match(repository.read('.agents_tmp/PLAN.md'), /Step one/);
    const builder = await window.conversations.build(conversation);
    await builder.settled();
    assert.deepEqual([builder.summary.checkout, builder.summary.plan], [conversation.summary.checkout, undefined]);
  });
});
