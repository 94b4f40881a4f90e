import type { ApprovalMode } from '../../protocol/conversation';

/** The server matches patterns against a call's argument values, joined by spaces, and then its tool's name twice. */
const inCallTo = (tool: string, pattern: string) => `^(?=.* ${tool} ${tool}$).*?(?:${pattern})`;

const CHANGING_PROGRAMS =
  'rm|rmdir|mv|cp|ln|dd|tee|touch|mkdir|chmod|chown|truncate|kill|pkill|sudo|xargs|curl|wget|ssh|scp|rsync|docker|kubectl|' +
  'npm|npx|pnpm|yarn|pip3?|uv|cargo|make|apt|apt-get|brew|python3?|node|perl|ruby|bash|sh';
const CHANGING_GIT =
  'add|am|apply|checkout|cherry-pick|clean|commit|config|merge|pull|push|rebase|reset|restore|revert|stash|switch';
const EDIT = '(?:^| )(?:create|str_replace|insert|undo_edit) ';
const CONFIGURATION = String.raw`\.(?:git|github|vscode|devcontainer|husky|openhands|agents|claude|codex|gemini)[/\\]|\.(?:mcp\.json|envrc|npmrc) `;

/** They run sub-agents, whose every request the server approves by itself. */
export const UNATTENDED_TOOLS = ['task', 'delegate', 'workflow'];
/** Editors that a profile can choose in place of `file_editor`. */
const OTHER_EDITORS = ['apply_patch', 'write_file', 'edit'];

/** The server reads no more of a call than this, less a margin, so a longer one could hide anything. */
const LONGEST_READ = 29_000;

/** What asks even when the model calls it harmless. A false match costs one question. */
function ourPatterns(root: string): string[] {
  const inside = root
    .normalize('NFKC')
    .replaceAll(/\s+/g, ' ')
    .replaceAll(/[\\^$.*+?()[\]{}|]/g, String.raw`\$&`);
  return [
    // The model's rating is among the arguments, and it rates a command that changes the project MEDIUM.
    inCallTo('terminal', String.raw`\bMEDIUM\b`),
    inCallTo('terminal', String.raw`(?<![\w.-])(?:${CHANGING_PROGRAMS}) |\bgit (?:-\S+ \S+ )*(?:${CHANGING_GIT})\b`),
    inCallTo('terminal', String.raw`>(?!&|>? ?/dev/null)|\bsed (?:\S+ )*?-\w*i| -delete\b| -exec`),
    inCallTo('file_editor', String.raw`${EDIT}(?=/|[a-z]:[/\\])(?!${inside}[/\\])`),
    inCallTo('file_editor', String.raw`${EDIT}${inside}\S*?[/\\](?:\.\.[/\\]|${CONFIGURATION})`),
    inCallTo(`(?:${[...UNATTENDED_TOOLS, ...OTHER_EDITORS].join('|')})`, ''),
    `^.{${LONGEST_READ}}`,
  ];
}

/** The fields of a create request that make the server apply a mode. `root` is where edits need no approval. */
export function policyOf(mode: ApprovalMode, root: string) {
  const ours = ourPatterns(root).map((pattern, index) => [pattern, 'May change something', `canvas.${index}`]);
  return {
    confirmation_policy: {
      always: { kind: 'AlwaysConfirm' },
      risky: { kind: 'ConfirmRisky', threshold: 'HIGH', confirm_unknown: true },
      never: { kind: 'NeverConfirm' },
    }[mode],
    // The same in every mode, so that a change of mode has only the policy to set.
    security_analyzer: {
      kind: 'EnsembleSecurityAnalyzer',
      propagate_unknown: true,
      analyzers: [
        { kind: 'LLMSecurityAnalyzer' },
        { kind: 'PatternSecurityAnalyzer' },
        { kind: 'PatternSecurityAnalyzer', high_patterns: ours },
      ],
    },
  };
}
