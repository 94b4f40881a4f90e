import * as v from 'valibot';
import { EDITS, gateFile, gateFiles } from '../../protocol/gate';
import { isOrdinaryFile, partsInside } from './paths';
import { isReadOnly, simpleCommands } from './read-only';
import type { Store } from './store';

/** What an agent asks leave for. */
export interface Intent {
  /** ACP's kind of tool. */
  kind: string;
  title: string;
  command?: string;
  paths: string[];
}

/** What the user allowed for the conversation. It lapses when the approval mode changes. */
const grantsFile = gateFile('grants', v.object({ approvals: v.string(), kinds: v.array(v.string()) }));

const CHANGES_FILES = ['edit', 'delete', 'move'];
/** Commands whose further arguments only narrow what they do. Any other is allowed again only word for word. */
const ROUTINE =
  /^((npm|pnpm|yarn|bun) (test|run \w\S*)|(cargo|go|dotnet) (test|build|check|vet)|pytest|git (add|commit))(?= |$)/;

/** Decides what may go ahead without a question. */
export class Policy {
  /** Where the agent's relative paths start. */
  cwd: string;

  constructor(
    private readonly store: Store,
    private readonly root: string,
  ) {
    this.cwd = root;
  }

  allows(intent: Intent, planning: boolean): boolean {
    const { approvals } = this;
    if (approvals !== 'always' && this.onlyReads(intent)) return true;
    if (planning) return false;
    if (approvals === 'never' || (approvals === 'risky' && this.isOrdinaryEdit(intent))) return true;
    const kind = this.kindOf(intent);
    return kind !== undefined && this.grants.includes(`${intent.kind} ${kind}`);
  }

  /** What "allow for this conversation" would cover. */
  kindOf(intent: Intent): string | undefined {
    const { kind, title, command, paths } = intent;
    if (CHANGES_FILES.includes(kind)) return this.isOrdinaryEdit(intent) ? EDITS : undefined;
    if (kind === 'execute') {
      const [words, ...more] = simpleCommands(command ?? '') ?? [];
      const routine = more.length === 0 && ROUTINE.exec(words?.join(' ') ?? '')?.[0];
      return routine ? `${routine} …` : command;
    }
    return kind === 'switch_mode' || paths.length > 0 || command ? undefined : title;
  }

  /** Allows all that `kindOf` covers, from now on. */
  grant(intent: Intent): void {
    const kinds = [...this.grants, `${intent.kind} ${this.kindOf(intent)}`];
    this.store.write(grantsFile, { approvals: this.approvals, kinds });
  }

  private get approvals() {
    return this.store.read(gateFiles.approvals) ?? 'always';
  }

  private get grants(): string[] {
    const grants = this.store.read(grantsFile);
    return grants?.approvals === this.approvals ? grants.kinds : [];
  }

  private onlyReads({ kind, command, paths }: Intent): boolean {
    if (command !== undefined) return kind === 'execute' && isReadOnly(command);
    const reads = kind === 'read' || kind === 'search';
    return reads && paths.length > 0 && paths.every((path) => partsInside(this.root, this.cwd, path));
  }

  private isOrdinaryEdit({ kind, command, paths }: Intent): boolean {
    const ordinary = (path: string) => isOrdinaryFile(this.root, this.cwd, path);
    return CHANGES_FILES.includes(kind) && !command && paths.length > 0 && paths.every(ordinary);
  }
}
