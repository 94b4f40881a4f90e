import { randomUUID } from 'node:crypto';
import * as l10n from '@vscode/l10n';
import { limits } from '../../../config/defaults.json';
import { GateFolder } from '../../agents/acp/gate-folder';
import { CanvasError } from '../../common/errors';
import { FIRST_LINE, gateFiles } from '../../protocol/gate';
import type { Driver, DriverTarget } from '../driver';
import { pendingMessages } from './pending';

/** Steers an agent through its gate's files. An agent that has no gate can only be left alone or interrupted. */
export function acpDriver(target: DriverTarget): Driver {
  const { server, id } = target;
  const folder = new GateFolder(server.shell, id);
  const approvals = () => folder.file(gateFiles.approvals).read();
  const requireGate = async () => {
    if (!(await approvals())) throw ungated();
  };

  return {
    async setApprovals(mode) {
      const current = await approvals();
      if (current === mode || (!current && mode === 'never')) return;
      if (!current) throw ungated();
      await folder.file(gateFiles.approvals).write(mode);
    },

    async prepareRun() {
      const [messages] = await Promise.all([
        pendingMessages(target),
        server.shell.remove(folder.file(gateFiles.stop).path),
      ]);
      const message = messages.pop();
      if (message) await folder.file(gateFiles.run).write({ message, replays: messages });
    },

    answer: (request, answer) => folder.file(gateFiles.answer(request.id)).write(answer),

    async stop() {
      if (await approvals()) await folder.file(gateFiles.stop).write(true);
      else await server.client.conversations.interruptConversation(id);
    },

    async forget({ event, keptTurns, keptTranscript }) {
      await requireGate();
      const previous = (await folder.file(gateFiles.line).read()) ?? FIRST_LINE;
      const line = { id: randomUUID(), cut: event };
      const history = keptTurns > 0 ? await keptTranscript() : '';
      await folder.file(gateFiles.history(line.id)).write(history.slice(-limits.acpHistoryCharacters));
      await folder.file(gateFiles.line).write(line);
      return JSON.stringify(previous);
    },

    remember: (token) => folder.file(gateFiles.line).write(JSON.parse(token)),

    async setMode(mode) {
      await requireGate();
      await folder.file(gateFiles.mode).write(mode);
    },
  };
}

/** Removes what the gate kept for a deleted conversation. */
export function removeGateState({ server: { shell }, id }: DriverTarget): Promise<void> {
  return shell.remove(new GateFolder(shell, id).path);
}

function ungated(): CanvasError {
  const message = l10n.t(
    'This agent was started without the gate, so it cannot ask for approval, change its mode or forget a turn. Choose “Never ask”, or start a new conversation.',
  );
  return new CanvasError('no-gate', message);
}
