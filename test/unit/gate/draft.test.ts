import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { settleDraft, unsaid } from '../../../extension/conversations/acp/draft';
import { Transcript } from '../../../extension/conversations/rows/transcript';

function stream(transcript, delta) {
  transcript.draft = { id: 'turn', reasoning: '', text: (transcript.draft?.text ?? '') + unsaid(transcript, delta) };
}

describe("an ACP agent's draft", () => {
  it('holds only what is in no row, however far the stream lags behind the rows or runs ahead', () => {
    const paragraphs = fc.array(fc.string({ minLength: 1 }), { minLength: 1 });
    return fc.assert(
      fc.property(paragraphs, fc.integer({ min: -20, max: 40 }), (texts, lag) => {
        const transcript = new Transcript();
        const whole = texts.join('');
        let said = 0;
        let streamed = 0;
        for (const text of texts) {
          said += text.length;
          const upTo = Math.max(streamed, said - lag);
          stream(transcript, whole.slice(streamed, upTo));
          streamed = upTo;
          settleDraft(transcript, text);
          assert.equal(transcript.draft?.text ?? '', whole.slice(said, streamed));
        }
      }),
      { seed: 20270101, numRuns: 300 },
    );
  });

  it('repeats nothing in a window that joined in the middle of the turn', () => {
    const transcript = new Transcript();
    settleDraft(transcript, 'Let me look at the file.');
    for (const delta of ['the fi', 'le.It is ', 'fine.']) stream(transcript, delta);
    assert.equal(transcript.draft.text, 'It is fine.');
  });
});
