import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { readTags, writeTags } from '../../../extension/conversations/tags';

describe('Tags', () => {
  it('carry any value within the limits of the server, over any earlier one', () => {
    const text = fc.string({ unit: 'binary', minLength: 1, maxLength: 900, size: 'max' });
    const property = fc.property(text, text, (earlier, folder) => {
      const map = writeTags({ folder }, writeTags({ folder: earlier, pinned: true }, { theirs: 'kept' }));
      assert.ok(
        Object.entries(map).every(([key, value]) => /^[a-z0-9]+$/.test(key) && Array.from(value).length <= 256),
      );
      assert.deepEqual([readTags(map).folder, readTags(map).pinned, map.theirs], [folder, true, 'kept']);
    });
    return fc.assert(property, { seed: 27, numRuns: 100 });
  });

  it('are removed when cleared, and read as absent when they make no sense', () => {
    const map = writeTags({ spendingCap: undefined, pinned: false }, writeTags({ spendingCap: 5, pinned: true }));
    assert.deepEqual(map, { canvasformat: '1' });
    const { labels, approvals } = readTags({ canvaslabels: '[', canvasapprovals: 'sometimes' });
    assert.deepEqual([labels, approvals], [undefined, undefined]);
  });
});
