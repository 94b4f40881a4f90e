import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import { Lifetime, type Disposable } from '../../../common/lifetime';
import { inBackground } from '../../../common/log';
import { pathBelow } from '../../../checkouts/vscode/editor';
import type { Reviews } from './reviews';

/** On the disk, what the user saves during a turn looks like the agent's work. The editor knows better. */
export function creditTyping(reviews: Reviews): Disposable {
  const saving = new WeakMap<vscode.TextDocument, (after: Buffer) => Promise<unknown>>();
  return new Lifetime(
    vscode.workspace.onWillSaveTextDocument((event) => {
      const { uri } = event.document;
      const working = reviews.all().flatMap(({ checkout }) => {
        const path = checkout.shell.local && !checkout.ledger.record.settled && pathBelow(checkout.root, uri);
        return path ? { checkout, path } : [];
      });
      if (!working.length) return;
      const remember = (before: Buffer) =>
        saving.set(event.document, (after) =>
          Promise.all(working.map(({ checkout, path }) => checkout.creditUser(path, before, after))),
        );
      event.waitUntil(readFile(uri.fsPath).then(remember, () => undefined));
    }),
    vscode.workspace.onDidSaveTextDocument((document) => {
      const credit = saving.get(document);
      saving.delete(document);
      if (credit) inBackground('Noting an edit of yours', readFile(document.uri.fsPath).then(credit));
    }),
  );
}
