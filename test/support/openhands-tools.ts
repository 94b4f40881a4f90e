import type { Step } from './script';

type Risk = 'LOW' | 'MEDIUM' | 'HIGH';

const call = (name: string, args: object, risk: Risk): Step => ({
  tools: [{ name, args: { ...args, security_risk: risk } }],
});

// Steps that call the tools of the OpenHands agent. Its file editor takes only absolute paths.

export const runCommand = (command: string, risk: Risk = 'LOW') => call('terminal', { command }, risk);

export const createFile = (path: string, text: string, risk: Risk = 'LOW') =>
  call('file_editor', { command: 'create', path, file_text: text }, risk);

export const editFile = (path: string, before: string, after: string, risk: Risk = 'LOW') =>
  call('file_editor', { command: 'str_replace', path, old_str: before, new_str: after }, risk);
