import * as v from 'valibot';
import { fieldsOf, listOf, textOf } from '../../conversations/acp/calls';
import type { AgentAbilities } from '../../protocol/conversation';
import { gateFile, gateFiles, PLAN_MODE, type Traits } from '../../protocol/gate';
import type { Fields } from './rpc';
import type { Store } from './store';

const chosenFile = gateFile('chosen-mode', v.string());
const ORDINARY_MODE = 'default';

/** The agent's session modes. Where it has no mode for planning, the gate stands in for one. */
export class Modes {
  private native: AgentAbilities['modes'] = [];
  private applied?: string;
  private chosen?: string;

  constructor(
    private readonly store: Store,
    private readonly traits: Traits | undefined,
  ) {
    this.chosen = store.read(chosenFile);
  }

  /** The user wants a plan before any change. */
  get planning(): boolean {
    return this.chosen === PLAN_MODE;
  }

  get standsInForPlan(): boolean {
    return this.planning && !this.isNative(PLAN_MODE);
  }

  /** A preset's other modes would stop it from asking, and with that take the approval mode out of the user's hands. */
  get abilities(): Pick<AgentAbilities, 'modes' | 'mode'> {
    const ordinary = { id: this.traits?.askingMode ?? ORDINARY_MODE, name: 'Default' };
    const plan = { id: PLAN_MODE, name: 'Plan' };
    const own = this.native.length > 0 || !this.planning ? this.native : [ordinary];
    const modes = this.traits ? [ordinary, plan] : this.standsInForPlan ? [...own, plan] : own;
    const current = this.planning ? PLAN_MODE : this.applied;
    return { modes, mode: (modes.find(({ id }) => id === current) ?? modes[0])?.id };
  }

  /** Reads the reply that opened a session, which lists modes in one of two ways. */
  opened({ modes, configOptions }: Fields): void {
    const option = listOf(configOptions).find(({ category }) => category === 'mode');
    const { availableModes = option?.options, currentModeId = option?.currentValue } = fieldsOf(modes);
    this.native = listOf(availableModes).flatMap(({ value, id = value, name }) =>
      typeof id === 'string' ? [{ id, name: textOf(name) ?? id }] : [],
    );
    this.applied = textOf(currentModeId);
  }

  /** The agent changed its mode, as it does once a plan is accepted. */
  changed(mode: string): void {
    this.applied = mode;
    if (mode !== PLAN_MODE && !this.standsInForPlan) this.choose(mode);
  }

  /** Takes up the user's latest choice. Gives whether there was one. */
  takeChoice(): boolean {
    const mode = this.store.take(gateFiles.mode);
    if (mode !== undefined) this.choose(mode);
    return mode !== undefined;
  }

  async apply(set: (mode: string) => Promise<unknown>): Promise<void> {
    const offered = this.abilities.modes.some(({ id }) => id === this.chosen) && this.isNative(this.chosen);
    const { askingMode, freeMode } = this.traits ?? {};
    const free = freeMode && !this.planning && this.store.read(gateFiles.approvals) === 'never';
    const wanted = free ? freeMode : offered ? this.chosen : askingMode;
    if (wanted === undefined || wanted === this.applied) return;
    await set(wanted);
    this.applied = wanted;
  }

  private choose(mode: string): void {
    this.chosen = mode;
    this.store.write(chosenFile, mode);
  }

  private isNative(mode: string | undefined): boolean {
    return this.native.some(({ id }) => id === mode);
  }
}
