import type { Frame } from 'playwright-core';
import type { Window } from './workbench';

/** The parts of a chat, by what a user sees of them. */
export function partsOf(frame: Frame) {
  const message = frame.getByRole('textbox', { name: 'Message', exact: true });
  const button = (name: string | RegExp) => frame.getByRole('button', { name, exact: true });
  return {
    frame,
    message,
    button,
    transcript: frame.getByRole('region', { name: 'Transcript' }),
    approval: frame.getByRole('region', { name: 'Approval' }),
    option: (name: string | RegExp) => frame.getByRole('option', { name }),
    async send(text: string) {
      await message.fill(text);
      await message.press('Enter');
    },
    /** A card takes no click in its first moments. */
    answer: (label: string) =>
      frame.locator('.approval').getByText(label, { exact: true }).and(frame.locator(':not([disabled])')).click(),
    /** Waits for the end of the given turn, which has to be in view. */
    turnsEnded: (count: number) =>
      frame
        .locator('.turn-end')
        .nth(count - 1)
        .waitFor(),
  };
}

/** Closes the editors, and leaves the chat ready for a new task for OpenHands. */
export async function startAfresh(window: Window, chat: ReturnType<typeof partsOf>) {
  await window.execute('workbench.action.closeAllEditors');
  await window.execute('agentCanvas.newConversation', { agent: 'OpenHands' });
  await chat.frame.locator('.welcome').waitFor();
  await chat.button('Agent: OpenHands').waitFor();
}
