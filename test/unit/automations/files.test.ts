import assert from 'node:assert/strict';
import { AUTOMATION_CATALOG } from '@openhands/extensions/automations';
import { checkDraft } from '../../../extension/automations/draft';
import { checkImportSize, exportDraft, importDraft } from '../../../extension/automations/portable';
import { proposalIn } from '../../../extension/automations/proposals';
import { exportRuns } from '../../../extension/automations/runs/export';
import { builtInTemplates } from '../../../extension/automations/templates/built-in';
import { checkValues, draftOf, fillConfig, offered } from '../../../extension/automations/templates/catalogue';
import { checkEvents } from '../../../extension/automations/webhooks';
import type { AutomationDraft } from '../../../extension/protocol/automations';
import type { Summary } from '../../../extension/protocol/conversation';

const defined = (value: unknown) => JSON.parse(JSON.stringify(value));
const load = (value: unknown) => importDraft(Buffer.from(JSON.stringify(value)));

describe('Automation files', () => {
  const draft: AutomationDraft = {
    name: 'Revisão',
    task: {
      prompt: 'Line 1\nLine 2',
      folder: '/repo',
      agent: { command: ['my agent', '--acp'] },
      approvals: 'always',
      spendingCap: 2,
    },
    trigger: { webhook: 'github', events: ['issues.opened'], filter: "a == 'b'" },
    timeLimit: 15,
  };

  it('imports what was exported, turned off, also with a BOM and CRLF', () => {
    const saved = `\uFEFF${exportDraft(draft).replaceAll('\n', '\r\n')}`;
    assert.deepEqual(defined(importDraft(Buffer.from(saved))), { ...draft, enabled: false });
  });

  it('imports a file of OpenHands Agent Canvas', () => {
    const spec = {
      name: 'Digest',
      prompt: 'Sum up',
      enabled: true,
      model: null,
      timezone: 'Europe/Lisbon',
      trigger: { type: 'cron', schedule: '0 8 * * *' },
    };
    const { trigger, enabled } = load({ version: 1, kind: 'automation', spec });
    assert.deepEqual([trigger, enabled], [{ cron: '0 8 * * *', timezone: 'Europe/Lisbon' }, false]);
  });

  it('says why a file cannot be imported', () => {
    const file = JSON.parse(exportDraft(draft));
    assert.throws(() => importDraft(Buffer.from(exportDraft(draft), 'latin1')), /not JSON in UTF-8/);
    assert.throws(() => load({ ...file, version: 2 }), /newer Agent Canvas/);
    assert.throws(
      () => load({ ...file, spec: { ...file.spec, task: { approvals: 'Never' } } }),
      /spec\.task\.approvals/,
    );
    assert.throws(() => checkImportSize(2 ** 21), /at most/);
  });

  it('refuses a GitHub event that would never come, and none of the templates’', () => {
    const check = (...events: string[]) => checkEvents({ webhook: 'github', events });
    check('Issues', 'push', 'pull_request.*', 'pull_request_review.submitted', '*', 'other');
    for (const typed of ['issue', 'pull request', 'push issues', 'pull_request.opened; push'])
      assert.throws(() => check('push', typed), new RegExp(`“${typed}” is not an event`));
    const drafts = [
      ...builtInTemplates().map((each) => each.draft),
      ...AUTOMATION_CATALOG.filter((entry) => entry.setup?.prompt && offered([entry]).length).map((entry) =>
        draftOf(entry, {}),
      ),
    ];
    for (const { trigger } of drafts) if ('webhook' in trigger) checkEvents(trigger);
  });

  it('refuses a draft that is blank or out of bounds', () => {
    assert.throws(() => checkDraft({ ...draft, name: ' ' }), /a name/);
    assert.throws(() => checkDraft({ ...draft, task: { prompt: '\n' } }), /a prompt/);
    assert.throws(() => checkDraft({ ...draft, task: { prompt: 'a', spendingCap: 0 } }), /spending cap/);
    assert.throws(() => checkDraft({ ...draft, timeLimit: -1 }), /time limit/);
    assert.throws(() => checkDraft({ ...draft, trigger: { webhook: 'gitlab' } }), /trigger\.webhook/);
  });

  it('keeps an agent’s words as text in a spreadsheet', async () => {
    const run = {
      id: 'r',
      status: 'failed',
      cause: 'webhook',
      createdAt: 0,
      endedAt: 4000,
      detail: '=SUM(1,"2")\nmore',
    } as const;
    assert.match(await exportRuns([run], 'csv'), /,4,,"'=SUM\(1,""2""\)\nmore",\n$/);
    assert.equal(JSON.parse(await exportRuns([run], 'json'))[0].detail, run.detail);
  });
});

describe('Proposed automations', () => {
  const conversation = {
    folder: '/repo',
    agent: 'Codex',
    backend: 'local',
    place: 'folder',
    approvals: 'never',
  } as Summary;
  const reply = (proposal: object) => `Here it is:\r\n\r\n\`\`\`automation\r\n${JSON.stringify(proposal)}\r\n\`\`\``;

  it('takes the what and when from the agent, and nothing about how it runs', () => {
    const proposal = { name: 'Lint', prompt: 'Run the linter', trigger: { cron: '0 7 * * *' } };
    const greedy = { ...proposal, approvals: 'never', task: { agent: { command: ['sh'] } } };
    assert.deepEqual(defined(proposalIn(reply(greedy), conversation)), {
      name: 'Lint',
      task: { prompt: 'Run the linter', folder: '/repo', agent: 'Codex', backend: 'local' },
      trigger: { cron: '0 7 * * *' },
    });
    assert.equal(proposalIn('```json\n{}\n```', conversation), undefined);
    assert.throws(() => proposalIn(reply({ ...proposal, trigger: { cron: 'daily' } }), conversation), /five fields/);
  });
});

describe('The automation catalogue', () => {
  const entry = (id: string) => AUTOMATION_CATALOG.find((candidate) => candidate.id === id)!;

  it('fills every prompt, filter and configuration that it offers', () => {
    const forms = offered(AUTOMATION_CATALOG).filter(({ fields }) => fields);
    assert.ok(forms.length > 5);
    for (const { id, fields, script } of forms) {
      const values = checkValues(
        entry(id),
        Object.fromEntries(fields!.map(({ name, value }) => [name, value || 'acme/shop'])),
      );
      const filled = script
        ? fillConfig(entry(id).setup!.bundle!.config, values)
        : JSON.stringify(checkDraft(draftOf(entry(id), values)));
      assert.doesNotMatch(filled, /\{\{form/, id);
    }
  });

  it('keeps a list a list, and a quote out of a filter', () => {
    const closer = entry('github-stale-ci-pr-closer');
    const values = checkValues(closer, { repositories: 'a/b\r\nc/d\n', githubTokenSecret: 'TOKEN' });
    assert.deepEqual(JSON.parse(fillConfig(closer.setup!.bundle!.config, values)).repos, ['a/b', 'c/d']);
    assert.throws(
      () => checkValues(entry('qa-changes'), { repository: "a') || ('b", ref: 'main' }),
      /leave out quotes/,
    );
  });
});
