import { fieldsOf } from '../../conversations/acp/calls';
import type { Fields } from './rpc';

const count = (value: unknown) => (typeof value === 'number' && value > 0 ? Math.round(value) : 0);

/** The server holds each turn open for two seconds unless it is told the usage, so the gate always tells it. */
export class Usage {
  private context = { used: 0, size: 0 };
  private spent = 0;
  private lastReported = 0;

  record({ used, size, cost }: Fields): void {
    this.context = { used: count(used), size: count(size) };
    const { amount } = fieldsOf(cost);
    if (typeof amount !== 'number') return;
    // An adapter that was started again counts from zero.
    this.spent += amount >= this.lastReported ? amount - this.lastReported : amount;
    this.lastReported = amount;
  }

  get update(): Fields {
    const cost = this.spent > 0 ? { amount: this.spent, currency: 'USD' } : undefined;
    return { sessionUpdate: 'usage_update', ...this.context, cost };
  }
}
