import * as v from 'valibot';
import { fieldsOf } from '../../conversations/acp/calls';
import { gateFile } from '../../protocol/gate';
import type { Fields } from './rpc';
import type { Store } from './store';

/** The agent's latest running total, which may outlast this gate. */
const counted = gateFile('cost', v.object({ account: v.string(), amount: v.number() }));

const count = (value: unknown) => (typeof value === 'number' && value > 0 ? Math.round(value) : 0);

/** The server holds each turn open for two seconds unless it is told the usage, so the gate always tells it. */
export class Usage {
  private context = { used: 0, size: 0 };
  private spent = 0;

  constructor(private readonly store: Store) {}

  /** `account` names what the cost is the total of. */
  record({ used, size, cost }: Fields, account: string): void {
    this.context = { used: count(used), size: count(size) };
    const { amount } = fieldsOf(cost);
    if (typeof amount !== 'number') return;
    const last = this.store.read(counted);
    this.spent += last?.account === account && amount >= last.amount ? amount - last.amount : amount;
    this.store.write(counted, { account, amount });
  }

  get update(): Fields {
    const cost = this.spent > 0 ? { amount: this.spent, currency: 'USD' } : undefined;
    return { sessionUpdate: 'usage_update', ...this.context, cost };
  }
}
