import assert from 'node:assert/strict';
import { signInToChatGpt } from '../../../extension/agents/models/chatgpt';
import { findLocalModels } from '../../../extension/agents/models/local';
import { joinModel, splitModel } from '../../../webview/settings/models/providers';
import { ScriptedModel } from '../../support/model';

describe('Sources of models', () => {
  it('lists a local server’s models, and says where it looked when none answers', async () => {
    const model = await ScriptedModel.start();
    const baseUrl = `${model.url}/v1`;
    assert.deepEqual(await findLocalModels([`${baseUrl}/`]), [{ baseUrl, models: ['scripted'] }]);
    await assert.rejects(findLocalModels([`${baseUrl}?wrong=`]), /No model server answered at/);
    model.close();
  });

  it('shows a saved model in the form as it was entered', () => {
    const models = [
      { source: 'api', model: 'openai/openai/gpt-oss-20b', baseUrl: 'https://example.com/v1' },
      { source: 'api', model: 'openrouter/openrouter/auto' },
      { source: 'api', model: 'gpt-5.5' },
      { source: 'editor', model: 'copilot/gpt-5' },
    ];
    for (const saved of models) {
      const { provider, name } = splitModel(saved);
      assert.deepEqual(joinModel(provider, name), { source: saved.source, model: saved.model });
    }
  });

  describe('a ChatGPT sign-in, against a stand-in for the server', () => {
    const serverThat = (answers, lifeMs) => ({
      client: {
        llm: {
          startOpenAISubscriptionDeviceLogin: async () => ({
            device_code: 'device',
            user_code: 'ABCD',
            verification_uri: 'https://example.com/device',
            expires_at: Date.now() + lifeMs,
            interval_seconds: 0,
          }),
          pollOpenAISubscriptionDeviceLogin: async () => ({ connected: answers.shift() }),
        },
      },
    });

    it('shows the code and waits until it is entered', async () => {
      const [answers, shown] = [[false, false, true], []];
      await signInToChatGpt(serverThat(answers, 60_000), async (...what) => shown.push(...what));
      assert.deepEqual([shown, answers], [['ABCD', 'https://example.com/device'], []]);
    });

    it('ends when the code expires or the user cancels', async () => {
      const show = async () => undefined;
      await assert.rejects(signInToChatGpt(serverThat([], 0), show), { code: 'sign-in-expired' });
      await assert.rejects(signInToChatGpt(serverThat([], 60_000), show, AbortSignal.abort()), { name: 'AbortError' });
    });
  });
});
