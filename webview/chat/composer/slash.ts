import type { Message } from '../../../extension/protocol/conversation';

export interface SlashCommand {
  name: string;
  description: string;
  /** Gets what follows the name. Without it the command is the agent's own, and is sent as typed. */
  run?: (message: Message) => unknown;
  /** It cannot run until something follows the name. */
  needsText?: boolean;
}

/** The command that a text begins with, if it is one that we carry out. */
export function commandIn(text: string, commands: SlashCommand[]): { command: SlashCommand; rest: string } | undefined {
  const [whole, name] = /^\/(\S+)\s*/.exec(text) ?? [];
  const command = commands.find((candidate) => candidate.name.toLowerCase() === name?.toLowerCase());
  return whole && command?.run ? { command, rest: text.slice(whole.length) } : undefined;
}
