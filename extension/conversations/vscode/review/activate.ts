import type * as vscode from 'vscode';
import type { Checkouts } from '../../../checkouts/checkouts';
import type { Conversations } from '../../conversations';

export function activateReview(
  _context: vscode.ExtensionContext,
  _uses: { checkouts: Checkouts; conversations: Conversations },
): void {}
