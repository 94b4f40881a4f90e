import { setTimeout as sleep } from 'node:timers/promises';
import * as l10n from '@vscode/l10n';
import type { Server } from '../../backends/backend';
import { CanvasError } from '../../common/errors';
import type { ChatGptStatus } from '../../protocol/agent-settings';

export async function chatGptStatus({ client: { llm } }: Server): Promise<ChatGptStatus> {
  const [status, models] = await Promise.all([llm.getOpenAISubscriptionStatus(), llm.getOpenAISubscriptionModels()]);
  return { connected: status.connected, account: status.account_email ?? undefined, models };
}

/** Signs a backend in with a device code, which needs no redirect and so works from a remote host too. */
export async function signInToChatGpt(
  { client: { llm } }: Server,
  show: (code: string, url: string) => Promise<void>,
  signal?: AbortSignal,
): Promise<void> {
  const login = await llm.startOpenAISubscriptionDeviceLogin();
  await show(login.user_code, login.verification_uri_complete ?? login.verification_uri);
  while (Date.now() < login.expires_at) {
    await sleep(login.interval_seconds * 1000, undefined, { signal });
    if ((await llm.pollOpenAISubscriptionDeviceLogin(login.device_code)).connected) return;
  }
  throw new CanvasError('sign-in-expired', l10n.t('The code has expired. Sign in again to get a new one.'));
}
