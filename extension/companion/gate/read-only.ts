/** A quoted or plain word with no expansion in it, an operator between commands, or output that is thrown away. */
const TOKEN =
  /[ \t]*(?:(2>&1|[12]?> ?\/dev\/null)(?![^ \t;|])|(&&|\|\|?|;)|((?:'[^']*'|"(?:[^"$`\\!]|\\[^"$`\\!\n])*"|[\p{L}\p{N}_@%+=:,./~^*?-])+))/guy;

/** Programs that change nothing, whatever their arguments. */
const HARMLESS = new Set(
  'basename cat cmp cut df diff dirname du echo false grep head id ls nl pwd readlink realpath stat tail tr true uname wc which whoami'.split(
    ' ',
  ),
);
const GIT_QUERIES = /^(status|diff|log|show|blame|shortlog|describe|ls-files|ls-tree|rev-parse|rev-list|merge-base)$/;

const without = (dangerous: RegExp) => (args: string[]) => !args.some((arg) => dangerous.test(arg));

/** Programs that change nothing, unless certain arguments make them write or run something. */
const CONDITIONAL = new Map<string, (args: string[]) => boolean>([
  ['cd', () => true],
  ['find', without(/^-(exec|ok|delete|fprint|fls)/)],
  ['rg', without(/^--(pre|hostname-bin|search-zip)|^-[a-z]*z/i)],
  ['sort', without(/^-[a-z]*o|^--(o|co)/i)],
  ['uniq', without(/^[^-]|^--?$/)],
  ['sed', ([flag, script = '', ...files]) => flag === '-n' && /^\d+(,\d+)?p$/.test(script) && without(/^-/)(files)],
  [
    'git',
    ([verb = '', ...args]) =>
      verb === 'branch'
        ? args.every((arg) => /^(-[arv]+|--(list|all|show-current))$/.test(arg))
        : GIT_QUERIES.test(verb) && without(/^--(ou|ext|textc)/)(args),
  ],
]);

const QUOTED = /'([^']*)'|"([^"]*)"/g;
const unquoted = (word: string) => word.replaceAll(QUOTED, '$1$2');

/** The shell turns a pattern into the names of files, and a file can be named like an option. */
const mayExpandToOption = (word: string) => /^[-*?]/.test(unquoted(word)) && /[*?]/.test(word.replaceAll(QUOTED, ''));

/** The commands of a line, each as its words; `undefined` if the line uses more of the shell than we can vouch for. */
export function simpleCommands(line: string): string[][] | undefined {
  // To PowerShell, curly quotes are quotes too.
  if (/[‘-„]/.test(line)) return undefined;
  const text = line.trim();
  const commands: string[][] = [[]];
  let read = 0;
  for (const [token, , operator, word] of text.matchAll(TOKEN)) {
    read += token.length;
    if (operator) commands.push([]);
    if (word) commands.at(-1)!.push(word);
  }
  return read === text.length ? commands : undefined;
}

export function isReadOnly(line: string): boolean {
  const harmless = (words: string[]) => {
    const [program = '', ...args] = words.map(unquoted);
    return HARMLESS.has(program) || (!words.some(mayExpandToOption) && CONDITIONAL.get(program)?.(args));
  };
  return simpleCommands(line)?.every(harmless) ?? false;
}
