import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { sign } from '../../../extension/automations/signature';
import { scriptedModel } from '../../support/model';
import { until } from '../../support/until';
import { canvasStack } from '../sides/canvas-stack';
import { inOurs } from '../sides/ours';
import { calm, record, typical } from '../support/figures';

const SECRET = 'bench-webhook-secret';

/** An automation's prompt, and a way to time a delivery until the model is asked to act on it. */
async function deliveries() {
  const script = (await scriptedModel()).script();
  let calledAt = 0;
  script.otherwise = () => {
    calledAt ||= Date.now();
    return { text: 'Done.' };
  };
  const deliver = async (url: string, secret: string) => {
    await calm(15_000);
    const body = JSON.stringify({ action: 'opened', type: 'opened', issue: { number: 1, title: 'A crash' } });
    const headers = {
      'Content-Type': 'application/json',
      'X-GitHub-Event': 'issues',
      'X-GitHub-Delivery': randomUUID(),
      'X-Hub-Signature-256': sign(Buffer.from(body), secret),
    };
    calledAt = 0;
    const sent = Date.now();
    const answer = await (await fetch(url, { method: 'POST', headers, body })).json();
    assert.equal(answer.matched, 1, JSON.stringify(answer));
    return (await until(() => calledAt, 'the model to be called', 240_000)) - sent;
  };
  return { prompt: script.prompt(), deliver };
}

describe('webhook', () => {
  it('times a signed delivery until the model is called', async () => {
    const ours = await inOurs(async ({ window }) => {
      const { prompt, deliver } = await deliveries();
      const automation = { name: 'Triage', task: { prompt }, trigger: { webhook: 'github' as const, secret: SECRET } };
      const { webhookUrl } = await window.evaluate(({ api }, given) => api.automate(given), automation);
      return typical(() => deliver(webhookUrl!, SECRET));
    });

    const stack = await canvasStack();
    await stack.automationsReady();
    const { prompt, deliver } = await deliveries();
    const source = { name: 'Bench', source: 'bench', signature_header: 'X-Hub-Signature-256' };
    const hook = await stack.api<{ webhook_url: string; webhook_secret: string }>(
      'POST',
      '/api/automation/v1/webhooks',
      source,
    );
    const trigger = { type: 'event', source: 'bench', on: '*' };
    await stack.api('POST', '/api/automation/v1/preset/prompt', { name: 'Triage', prompt, trigger });
    const url = stack.address.url + new URL(hook.webhook_url).pathname;
    const peer = await typical(() => deliver(url, hook.webhook_secret), 15_000);
    record({ path: 'Webhook to first model call', ours, peer, target: 15 });
  }).timeout(900_000);
});
