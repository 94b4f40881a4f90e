import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { scriptedModelValues } from './support/agents';
import { scriptedModel } from './support/model';
import { createFile, editFile, runCommand } from './support/openhands-tools';
import { createRepository, Repository } from './support/repository';
import { runPath, scratchFolder } from './support/scratch';
import { Hold } from './support/script';
import { openWindow } from './support/workbench';

const CART = `export function subtotal(items) {
  return items.reduce((sum, item) => sum + item.price * item.quantity, 0);
}

export function total(items, discount = 0) {
  const amount = subtotal(items) * (1 - discount);
  return amount.toFixed(2);
}

export function isEmpty(items) {
  return items.length === 0;
}
`;
const ROUNDED = `  // Round once, in cents, so that 1.005 does not lose a cent.
  return (Math.round(amount * 100 + 1e-9) / 100).toFixed(2);`;

describe('Screenshots', () => {
  it('takes the pictures of the README', async () => {
    const shop = new Repository(join(scratchFolder(), 'shop'));
    renameSync(createRepository({ 'src/cart.js': CART, 'README.md': '# Shop\n' }).root, shop.root);
    const window = await openWindow({
      folder: shop.root,
      settings: { 'agentCanvas.notifications': 'none', 'diffEditor.renderSideBySide': false },
    });
    const options = { input_cost_per_token: 0.00003, output_cost_per_token: 0.00015 };
    await window.execute('agentCanvas.addModel', { ...(await scriptedModelValues()), options });
    await window.setTheme('dark');

    const model = await scriptedModel();
    async function start(prompt, where, steps) {
      const ready = Promise.withResolvers();
      const script = model.script(async () => {
        const [first, ...rest] = steps(await ready.promise);
        script.add(...rest);
        return first;
      });
      // The marker that picks the script travels out of sight.
      const task = { prompt, where, attachments: [{ name: 'src/cart.js', text: script.marker }] };
      const { id, directory } = await window.evaluate(
        async ({ api }, given) => ({ ...(await api.start(given)) }),
        task,
      );
      ready.resolve(directory);
      return id;
    }
    async function save(name) {
      mkdirSync(join(runPath('ROOT'), 'media', 'screenshots'), { recursive: true });
      await window.page.mouse.move(700, 0);
      await window.page.screenshot({ path: join(runPath('ROOT'), 'media', 'screenshots', `${name}.png`) });
    }

    const fix = await start('Totals are sometimes a cent short. Find out why and fix it.', 'folder', (root) => [
      runCommand('grep -rn toFixed src'),
      {
        text: '`toFixed` rounds the binary value, so `1.005` becomes `1.00`.',
        ...editFile(`${root}/src/cart.js`, '  return amount.toFixed(2);', ROUNDED),
      },
      { text: 'Now the tests.', ...runCommand('npm test -- cart', 'MEDIUM') },
    ]);
    await window.execute('agentCanvas.open', fix);
    await window.setSidebarWidth(420);
    const chat = await window.chat();
    await chat.locator('vscode-button:not([disabled])', { hasText: 'Allow' }).first().waitFor();
    await window.execute('agentCanvas.review', fix, { path: 'src/cart.js' });
    await window.page.locator('.codelens-decoration').getByText('Keep').first().waitFor();
    await save('review');

    const hold = new Hold();
    await start('Add gift cards to the checkout', 'worktree', (root) => [
      createFile(
        `${root}/src/gift-card.js`,
        'export const redeem = (card, total) => Math.max(0, total - card.balance);\n',
      ),
      { text: 'Next', hold },
    ]);
    await start('Find out why the build is slow', 'worktree', () => [{ reasoning: 'First', hold }]);
    await start('Document the discount rules', 'worktree', (root) => [
      editFile(
        `${root}/README.md`,
        '# Shop',
        '# Shop\n\nA discount is a fraction of the subtotal.\nIt applies before rounding.',
      ),
      { text: 'The README now explains how discounts apply.' },
    ]);
    await start('Explain how the cart works', 'worktree', () => [
      { text: 'The cart is three pure functions over a list of items.' },
    ]);
    await window.execute('workbench.action.closeAllEditors');
    await window.setSidebarWidth(300);
    await window.execute('agentCanvas.openCanvas');
    const board = await window.panel();
    await board.getByRole('region', { name: 'To review' }).getByText('Land').waitFor();
    await board.getByText('three pure functions').waitFor();
    await board.locator('vscode-button:not([disabled])', { hasText: 'Approve' }).waitFor();
    await save('canvas');
    hold.release();
  }).timeout(0);
});
