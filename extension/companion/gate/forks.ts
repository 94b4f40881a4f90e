import { fieldsOf, textOf } from '../../conversations/acp/calls';
import type { Traits } from '../../protocol/gate';
import type { Fields } from './rpc';

/** ACP can only fork a whole session. Cutting one at a turn is an extension that differs between agents. */
interface Fork {
  /** The point in the session that a notification stands for. */
  anchorIn(method: string, params: Fields): string | undefined;
  meta(anchor: string, sessionMeta: Fields): Fields;
  /** The new session must be loaded before it takes a prompt. */
  needsLoad: boolean;
}

export const forks: Record<NonNullable<Traits['fork']>, Fork> = {
  claude: {
    anchorIn(method, params) {
      const { uuid, parent_tool_use_id } = fieldsOf(params.message);
      return method === '_claude/sdkMessage' && !parent_tool_use_id ? textOf(uuid) : undefined;
    },
    meta(resumeSessionAt, sessionMeta) {
      const claudeCode = fieldsOf(sessionMeta.claudeCode);
      return { claudeCode: { ...claudeCode, options: { ...fieldsOf(claudeCode.options), resumeSessionAt } } };
    },
    needsLoad: false,
  },
  codex: {
    anchorIn(_, params) {
      const { sessionUpdate, messageId } = fieldsOf(params.update);
      return sessionUpdate === 'agent_message_chunk' ? textOf(messageId) : undefined;
    },
    meta: (messageId) => ({ jetbrains: { air: { fork: { version: 1, messageId } } } }),
    needsLoad: true,
  },
};
