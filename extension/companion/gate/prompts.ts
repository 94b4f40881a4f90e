import { textOf } from '../../conversations/acp/calls';
import type { Fields } from './rpc';

/** The server adds such a block to a conversation's first message. */
const isPreamble = (block: Fields, index: number) => index > 0 && textOf(block.text)?.includes('<CUSTOM_SECRETS>');

export function textOfPrompt(blocks: Fields[]): string {
  return blocks.flatMap((block, index) => (isPreamble(block, index) ? [] : (textOf(block.text) ?? []))).join('\n\n');
}

export const denial = (reason: string) => `I denied what you last asked for, and it was not done. My reason: ${reason}`;

export const unanswered = (text: string) => `I sent this before, but a failure kept you from answering:\n\n${text}`;

/** The user's blocks stay first, where agents look for a slash command. */
export function promptWith(blocks: Fields[], more: { history?: string; asides: string[]; plan: boolean }): Fields[] {
  const isCommand = /^\/[\w:-]+(\s|$)/.test(textOf(blocks[0]?.text) ?? '');
  const history =
    more.history &&
    `<earlier_conversation>\nThis was said before the message above. It is background: do not do that work again.\n\n${more.history.trim()}\n</earlier_conversation>`;
  const plan = more.plan && 'Make a plan and present it. Do not edit files, or run commands that change anything.';
  return [
    // With the preamble after it, a slash command would be taken for an ordinary message.
    ...blocks.filter((block, index) => !(isCommand && isPreamble(block, index))),
    ...[history, ...more.asides, plan].flatMap((text) => (text ? [{ type: 'text', text: `\n\n${text}` }] : [])),
  ];
}
