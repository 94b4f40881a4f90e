import * as v from 'valibot';
import { limits } from '../../../config/defaults.json';
import { FIRST_LINE, gateFile, gateFiles } from '../../protocol/gate';
import type { Store } from './store';

/** A point in one of the agent's sessions, at which it can fork. */
const Point = v.object({ session: v.string(), anchor: v.string() });
export type Point = v.InferOutput<typeof Point>;

const State = v.object({
  session: v.optional(v.string()),
  /** Whether that session has heard all of the line's history. */
  informed: v.boolean(),
  /** The end of the line's latest turn. */
  point: v.optional(Point),
  /** What the agent is told with the next message. */
  asides: v.array(v.string()),
});

const stateFile = (line: string) => gateFile(`lines/${line}`, State);
/** Where the agent stood when it was given a message. */
const markFile = (message: string) => gateFile(`marks/${message}`, v.object({ point: v.optional(Point) }));

/** What the agent remembers on the current line of history. Other lines stay as they were, so a rewind can be undone. */
export class Memory {
  private readonly line: string;
  /** The line began with a rewind, and has had no turn since. */
  justCut: boolean;
  private readonly state: v.InferOutput<typeof State>;

  constructor(private readonly store: Store) {
    const { id, cut } = store.read(gateFiles.line) ?? FIRST_LINE;
    const saved = store.read(stateFile(id));
    this.line = id;
    this.justCut = cut !== undefined && !saved;
    this.state = saved ?? { informed: false, asides: [], point: cut ? store.read(markFile(cut))?.point : undefined };
  }

  /** False once a window has rewound, or undone a rewind. */
  get isCurrent(): boolean {
    return (this.store.read(gateFiles.line) ?? FIRST_LINE).id === this.line;
  }

  /** The session to load. One that was never told anything is not worth loading. */
  get session(): string | undefined {
    return this.state.informed ? this.state.session : undefined;
  }

  get point(): Point | undefined {
    return this.state.point;
  }

  opened(session: string, informed: boolean): void {
    Object.assign(this.state, { session, informed });
  }

  wasGiven(message: string): boolean {
    return this.store.has(markFile(message));
  }

  tellLater(aside: string): void {
    this.state.asides.push(aside);
    this.save();
  }

  /** Notes that a message goes to the agent, and gives what must go with it. */
  beginTurn(message: string | undefined): { history?: string; asides: string[] } {
    const { informed, point, asides } = this.state;
    if (message && !this.wasGiven(message)) this.store.write(markFile(message), { point });
    Object.assign(this.state, { informed: true, point: undefined, asides: [] });
    this.justCut = false;
    this.save();
    return { history: informed ? undefined : this.history(), asides };
  }

  reached(anchor: string): void {
    if (this.state.session) this.state.point = { session: this.state.session, anchor };
  }

  /** Only a turn that ran its course joins the history, so that a fresh session never takes up a stopped one. */
  endTurn(completed?: { prompt: string; reply: string }): void {
    this.save();
    if (!completed) return;
    const turn = `\n\n## User\n\n${completed.prompt}\n\n## Agent\n\n${completed.reply}`;
    this.store.write(gateFiles.history(this.line), (this.history() + turn).slice(-limits.acpHistoryCharacters));
  }

  private history(): string {
    return this.store.read(gateFiles.history(this.line)) ?? '';
  }

  private save(): void {
    this.store.write(stateFile(this.line), this.state);
  }
}
