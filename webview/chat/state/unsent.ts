import type { Choices, Unsent } from '../../../extension/protocol/chat';
import type { Message } from '../../../extension/protocol/conversation';
import { attempt, host } from './chat';
import { Store } from './store';

const SAVE_DELAY_MS = 200;

interface ComposerState extends Unsent {
  /** Messages that the host has not taken yet. */
  sending: Message[];
}

const join = (...texts: (string | undefined)[]) => [...new Set(texts.filter(Boolean))].join('\n\n');

const inUse = new Map<string | undefined, UnsentStore>();

/** What one composer holds. The host keeps a copy, which includes each message until it has been taken. */
export class UnsentStore extends Store<ComposerState> {
  private readonly loaded: Promise<unknown>;
  private readonly unsaved = new Set<keyof Unsent>();
  private timer?: ReturnType<typeof setTimeout>;

  static of(conversation: string | undefined): UnsentStore {
    const store = inUse.get(conversation) ?? new UnsentStore(conversation);
    inUse.set(conversation, store);
    return store;
  }

  private constructor(readonly conversation: string | undefined) {
    super({ text: '', attachments: [], choices: {}, sending: [] });
    this.loaded = attempt(host.loadUnsent(conversation).then((saved) => saved && this.set(merge(saved, this.state))));
  }

  change(changed: Partial<Unsent>): void {
    this.set(changed);
    for (const part of Object.keys(changed)) this.unsaved.add(part as keyof Unsent);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), SAVE_DELAY_MS);
  }

  add(added: Partial<Unsent>): void {
    this.change(merge(this.state, added));
  }

  choose(choices: Choices): void {
    this.change({ choices: { ...this.state.choices, ...choices } });
  }

  /** A message that cannot be delivered returns to the composer. */
  async send(message: Message, deliver: () => Promise<unknown>): Promise<boolean> {
    this.set({ sending: [...this.state.sending, message] });
    const delivered = await attempt(deliver());
    this.set({ sending: this.state.sending.filter((other) => other !== message) });
    this.change(delivered ? merge({}, this.state) : merge(message, this.state));
    this.save();
    return delivered;
  }

  save(): void {
    const parts = [...this.unsaved];
    this.unsaved.clear();
    if (!parts.length) return;
    void this.loaded.then(() => {
      const whole = this.state.sending.reduceRight<Unsent>((later, message) => merge(message, later), this.state);
      const changed = Object.fromEntries(parts.map((part) => [part, whole[part]]));
      return host.saveUnsent.asEvent(this.conversation, changed);
    });
  }

  /** The next visit reads the host's copy again, which another chat may have changed. */
  leave(): void {
    this.save();
    if (!this.state.sending.length) inUse.delete(this.conversation);
  }
}

function merge(first: Partial<Unsent>, second: Partial<Unsent>): Unsent {
  return {
    text: join(first.text, second.text),
    attachments: [...(first.attachments ?? []), ...(second.attachments ?? [])],
    choices: { ...first.choices, ...second.choices },
  };
}
