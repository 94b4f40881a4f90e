import type { Channel } from './channel';
import type { Place, Summary } from './conversation';
import type { InlineDiff, SearchHit } from './rows';

/** A request that is small enough to be read whole on a card. Any other is answered in the chat. */
export interface Glance {
  /** The command, or the file to edit. */
  text: string;
  diff?: InlineDiff;
}

export interface Overlap {
  conversation: string;
  title: string;
  paths: string[];
}

export interface Card extends Summary {
  /** Absent for the managed backend. */
  backendName?: string;
  glance?: Glance;
  overlaps?: Overlap[];
}

export interface Contestant {
  agent: string;
  model?: string;
}

export interface Launch {
  prompt: string;
  backend: string;
  folder: string;
  where: Place;
  /** More than one makes a race. */
  contestants: Contestant[];
}

export interface LaunchChoices {
  agents: Contestant[];
  folders: { backend: string; folder: string; label: string }[];
}

export interface TestResult {
  passed: boolean;
  seconds: number;
  output: string;
}

export type CardAction = 'open' | 'openInTab' | 'review' | 'land' | 'stop' | 'resume' | 'handOff' | 'archive';

export interface BoardHost {
  /** Gives all cards, and from then on sends their changes. */
  watch(): Promise<Card[]>;
  act(action: CardAction, conversation: string, position?: number): void;
  answer(conversation: string, request: string, allow: boolean): Promise<void>;
  reply(conversation: string, text: string): Promise<void>;
  search(text: string): Promise<SearchHit[]>;
  choices(): Promise<LaunchChoices>;
  /** Gives the race's id, if it is one. */
  launch(launch: Launch): Promise<string | undefined>;
  test(conversation: string, command: string): Promise<TestResult>;
  cancelTests(): void;
  compare(left: string, right: string): Promise<void>;
  /** Lands it and archives its rivals. Gives the paths in conflict. */
  declareWinner(conversation: string): Promise<string[]>;
}

export interface BoardView {
  update(changed: Card[], removed: string[]): void;
  choicesChanged(): void;
}

export const boardChannel: Channel<BoardHost, BoardView> = { name: 'board' };
