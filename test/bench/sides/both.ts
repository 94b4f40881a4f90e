import { calm } from '../support/figures';
import type { Past } from '../support/history';
import { inputToPaint } from '../support/screen';
import { inCanvas } from './canvas';
import { inOurs } from './ours';
import type { Side } from './side';

/** Takes the same measure of each product, one after the other. */
export async function both<T>(measure: (side: Side) => Promise<T>): Promise<{ ours: T; peer: T }> {
  return { ours: await inOurs(measure), peer: await inCanvas(measure) };
}

/** From a click on a conversation's row to the end of its last reply. */
export async function open(side: Side, { title, last }: Past): Promise<number> {
  const row = await side.rowOf(title);
  await calm();
  return inputToPaint(side.list, () => row.click(), side.chat, side.said(last));
}
