import type { Frame, Locator } from 'playwright-core';
import type { Past } from '../support/history';
import type { Sight } from '../support/screen';

/** Calls a server's API. */
export type Api = <T = Record<string, unknown>>(method: string, path: string, body?: unknown) => Promise<T>;

export const apiAt =
  ({ url, key }: { url: string; key: string }): Api =>
  async (method, path, body) => {
    const headers = { 'X-Session-API-Key': key, 'Content-Type': 'application/json' };
    const response = await fetch(url + path, { method, headers, ...(body ? { body: JSON.stringify(body) } : {}) });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return response.json();
  };

/** What the paths need of a product, so that each is written once for both. */
export interface Side {
  readonly api: Api;
  /** The frame with the list of conversations, and the one with the transcript and the composer. */
  readonly list: Frame;
  readonly chat: Frame;
  readonly composer: Locator;
  /** Scrolls the list to a conversation's row. */
  rowOf(title: string): Promise<Locator>;
  /** Shows the composer of a new conversation. */
  goHome(): Promise<void>;
  /** Words in the transcript. */
  said(text: string): Sight;
  /** A conversation's row, showing that it works. */
  working(title: string): Sight;
  /** Lets the server have a conversation in memory before it is opened, where that helps the product. */
  warm(conversation: Past): Promise<void>;
  /** Goes to the start of the open transcript or the end of the list by the quickest way, and gives the time taken. */
  reachFirst(conversation: Past): Promise<number>;
  reachOldest(conversation: Past): Promise<number>;
  /** Reads the open transcript back to its start, and returns to its end. */
  loadWhole(conversation: Past): Promise<void>;
}

/** The server reads a conversation from disk when it is first asked for its events. */
export const readEnd = (api: Api, { id }: Past) =>
  api('GET', `/api/conversations/${id}/events/search?limit=100&sort_order=TIMESTAMP_DESC`);

/** Starts a turn as another client would, which is the same for both products. */
export const say = (api: Api, id: string, text: string) =>
  api('POST', `/api/conversations/${id}/events`, { role: 'user', content: [{ type: 'text', text }], run: true });

export const statusOf = async (api: Api, id: string) => (await api('GET', `/api/conversations/${id}`)).execution_status;
