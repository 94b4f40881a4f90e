import assert from 'node:assert/strict';
import { scriptedModel } from '../../support/model';
import { Hold } from '../../support/script';

const TOOLS = [{ type: 'function', function: { name: 'terminal' } }];

async function ask(content, fields = {}) {
  const { llm } = await scriptedModel();
  const body = JSON.stringify({ model: 'scripted', tools: TOOLS, messages: [{ role: 'user', content }], ...fields });
  return fetch(`${llm.base_url}/chat/completions`, { method: 'POST', body });
}

const said = async (content, fields = {}) => (await (await ask(content, fields)).json()).choices[0].message.content;

describe('The scripted model', () => {
  it('keeps interleaved conversations apart, and spends no step on a side call', async () => {
    const model = await scriptedModel();
    const first = model.script({ text: 'one' }, { text: 'two' });
    const second = model.script({ text: 'other' });

    assert.equal(await said(first.prompt()), 'one');
    assert.equal(await said(first.prompt(), { tools: [] }), 'Scripted title');
    assert.equal(await said(second.prompt()), 'other');
    assert.equal(await said(first.prompt()), 'two');
    assert.equal((await ask(first.prompt())).status, 400);
  });

  it('streams its text before a hold and its tool calls after the release', async () => {
    const hold = new Hold();
    const script = (await scriptedModel()).script({ text: 'Looking', hold, tools: [{ name: 'terminal', args: {} }] });
    const response = await ask(script.prompt(), { stream: true });

    let received = '';
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      if (!received.includes('Looking')) assert.doesNotMatch(text, /terminal/);
      received += text;
      if (received.includes('Looking')) hold.release();
    }
    assert.match(received, /Looking.*terminal.*"finish_reason":"tool_calls".*\[DONE\]/s);
  });
});
