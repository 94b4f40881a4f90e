import { randomUUID } from 'node:crypto';
import * as l10n from '@vscode/l10n';
import { limits } from '../../../config/defaults.json';
import { CanvasError } from '../../common/errors';
import { FIRST_LINE, gateFiles, type GateFile } from '../../protocol/gate';
import type { Driver, DriverTarget } from '../driver';
import { gateFolder, storedIn } from './folder';
import { pendingMessages } from './pending';

export { acpRequest } from './request';

/** Steers an agent through its gate's files. An agent that has no gate can only be left alone or interrupted. */
export function acpDriver(target: DriverTarget): Driver {
  const { server, id } = target;
  const stored = <T>(file: GateFile<T>) => storedIn(target, file);
  const approvals = () => stored(gateFiles.approvals).read();
  const requireGate = async () => {
    if (!(await approvals())) throw ungated();
  };

  return {
    async setApprovals(mode) {
      const current = await approvals();
      if (current === mode || (!current && mode === 'never')) return;
      if (!current) throw ungated();
      await stored(gateFiles.approvals).write(mode);
    },

    async prepareRun() {
      const [messages] = await Promise.all([pendingMessages(target), server.shell.remove(stored(gateFiles.stop).path)]);
      const message = messages.pop();
      if (message) await stored(gateFiles.run).write({ message, replays: messages });
    },

    answer: (request, answer) => stored(gateFiles.answer(request.id)).write(answer),

    async stop() {
      if (await approvals()) await stored(gateFiles.stop).write(true);
      else await server.client.conversations.interruptConversation(id);
    },

    async forget({ event, keptTurns, keptTranscript }) {
      await requireGate();
      const previous = (await stored(gateFiles.line).read()) ?? FIRST_LINE;
      const line = { id: randomUUID(), cut: event };
      const history = keptTurns > 0 ? await keptTranscript() : '';
      await stored(gateFiles.history(line.id)).write(history.slice(-limits.acpHistoryCharacters));
      await stored(gateFiles.line).write(line);
      return JSON.stringify(previous);
    },

    remember: (token) => stored(gateFiles.line).write(JSON.parse(token)),

    async setMode(mode) {
      await requireGate();
      await stored(gateFiles.mode).write(mode);
    },
  };
}

/** Removes what the gate kept for a deleted conversation. */
export function removeGateState(target: DriverTarget): Promise<void> {
  return target.server.shell.remove(gateFolder(target));
}

function ungated(): CanvasError {
  const message = l10n.t(
    'This agent was started without the gate, so it cannot ask for approval, change its mode or forget a turn. Set approvals to "never", or start a new conversation.',
  );
  return new CanvasError('no-gate', message);
}
