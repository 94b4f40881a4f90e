import type { Usage } from '../../protocol/conversation';
import type { FoldState } from './transcript';

type TokenCounts = Partial<
  Record<'prompt_tokens' | 'completion_tokens' | 'cache_read_tokens' | 'context_window' | 'per_turn_token', number>
>;

/** The server's account, with an entry for each model that took part. */
export interface Stats {
  usage_to_metrics?: Record<string, { accumulated_cost?: number; accumulated_token_usage?: TokenCounts | null }>;
}

export function usageOf(stats: Stats | undefined): Usage {
  const models = Object.entries(stats?.usage_to_metrics ?? {});
  const total = (count: keyof TokenCounts) =>
    models.reduce((sum, [, metrics]) => sum + (metrics.accumulated_token_usage?.[count] ?? 0), 0);
  // A switch of model adds an entry, so the agent's own is the last that is not a helper's.
  const agent = models.findLast(
    ([name, metrics]) =>
      !/condenser|critic|title|ask-agent|task:/.test(name) && metrics.accumulated_token_usage?.per_turn_token,
  )?.[1].accumulated_token_usage;
  return {
    cost: models.reduce((sum, [, metrics]) => sum + (metrics.accumulated_cost ?? 0), 0),
    inputTokens: total('prompt_tokens'),
    outputTokens: total('completion_tokens'),
    cachedTokens: total('cache_read_tokens'),
    contextUsed: agent?.per_turn_token ?? 0,
    contextWindow: agent?.context_window ?? 0,
  };
}

/** Books what is new on the day of the event, so that folding an event again books nothing twice. */
export function foldUsage(stats: Stats, timestamp: string, state: FoldState): void {
  state.usage = usageOf(stats);
  const booked = Object.values(state.costByDay ?? {}).reduce((sum, cost) => sum + cost, 0);
  const day = timestamp.slice(0, 'YYYY-MM-DD'.length);
  const added = state.usage.cost - booked;
  if (added > 1e-9) state.costByDay = { ...state.costByDay, [day]: (state.costByDay?.[day] ?? 0) + added };
}
