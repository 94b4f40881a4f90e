import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { canvas, extension } from '../support/host';

describe('Activation', () => {
  it('registers every command that the manifest offers', async () => {
    await canvas();
    const registered = new Set(await vscode.commands.getCommands());
    const offered = extension.packageJSON.contributes.commands.map(({ command }) => command);
    assert.deepEqual(
      offered.filter((command) => !registered.has(command)),
      [],
    );
  });
});
