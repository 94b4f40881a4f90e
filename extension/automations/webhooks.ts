import { randomBytes, randomUUID } from 'node:crypto';
import * as l10n from '@vscode/l10n';
import { limits } from '../../config/defaults.json';
import { CanvasError, messageOf } from '../common/errors';
import { hideSecret } from '../common/mask';
import type { Vault } from '../common/vault';
import type { WebhookTrigger } from '../protocol/automations';
import type { ServiceApi } from './service/api';
import type { WebhookRecord } from './service/records';
import { sign } from './signature';

/** The service's own bounds. */
const SECRET_LENGTH = { least: 8, most: 255 };
const OUR_SOURCE = /^(github|generic)-[\da-f]{12}$/;

/** The service names an event by its body alone, so GitHub's name is told from the keys that each kind has. */
const GITHUB_EVENT = [
  "comment&&(issue&&'issue_comment'||pull_request&&'pull_request_review_comment'||'comment')",
  "review&&'pull_request_review'",
  ...['pull_request', 'workflow_run', 'workflow_job', 'check_run', 'check_suite', 'release'].map(
    (key) => `${key}&&'${key}'`,
  ),
  "issue&&'issues'",
  "pusher&&'push'",
  "'other'",
].join('||');

const GITHUB_NAMES = Array.from(GITHUB_EVENT.matchAll(/'(\w+)'/g), ([, name]) => name!).sort();

/**
 * An event with no name, such as a ping, starts nothing and is acknowledged. A body that would hang its run has to be
 * refused, and the only failure of an expression that the service passes on is a comparison of text with a number.
 */
const named = (name: string) => `(length(to_string(@))<\`${limits.webhookBytes}\`||''<\`0\`)&&${name}||\`null\``;

const KINDS = {
  github: {
    event_key_expr: named(`!zen&&join('.',[${GITHUB_EVENT},action][?@])`),
    signature_header: 'X-Hub-Signature-256',
    event_id_header: 'X-GitHub-Delivery',
  },
  generic: { event_key_expr: named("'event'"), event_id_header: 'X-Delivery-Id' },
};

/** The service takes any name, and one that no event is given would never start a run. */
export function checkEvents({ webhook, events = [] }: WebhookTrigger): void {
  const isKnown = (event: string) => {
    const name = /^([\w*]+)(\.[\w*]+)?$/.exec(event.toLowerCase())?.[1] ?? '';
    return name.includes('*') || GITHUB_NAMES.includes(name);
  };
  const unknown = webhook === 'github' && events.find((event) => !isKnown(event));
  if (!unknown) return;
  const message = l10n.t('“{0}” is not an event that can be told apart. Use: {1}.', unknown, GITHUB_NAMES.join(', '));
  throw new CanvasError('bad-automation', message);
}

/** A pasted secret often ends in a newline. */
export function checkSecret(secret: unknown): string | undefined {
  if (secret === undefined) return undefined;
  const clean = typeof secret === 'string' ? secret.trim() : '';
  const { least, most } = SECRET_LENGTH;
  if (clean.length >= least && clean.length <= most) return clean;
  throw new CanvasError('bad-secret', l10n.t('A webhook secret has from {0} to {1} characters.', least, most));
}

/** The event sources of one service. Each automation of ours has its own, with its secret in the vault. */
export class Webhooks {
  constructor(
    private readonly api: ServiceApi,
    private readonly vault: Vault,
  ) {}

  /** Gives the source. */
  async create(
    kind: WebhookTrigger['webhook'],
    name: string,
    secret = randomBytes(24).toString('hex'),
  ): Promise<string> {
    hideSecret(secret);
    const source = `${kind}-${randomBytes(6).toString('hex')}`;
    const body = { ...KINDS[kind], name, source, webhook_secret: secret };
    await this.keep(await this.api.client.post<WebhookRecord>('/v1/webhooks', body), secret);
    return source;
  }

  /** A source that another client made may serve other automations, and stays. */
  async remove(source: string): Promise<void> {
    const webhook = OUR_SOURCE.test(source) && (await this.api.webhook(source));
    if (!webhook) return;
    await this.api.remove(`/v1/webhooks/${webhook.id}`);
    await this.vault.delete(vaultName(webhook));
  }

  /** Where to send events. The service's own idea of its address may hold only on its machine. */
  url(webhook: WebhookRecord): string {
    const { webhookOrigin, origin } = this.api.service;
    return `${webhookOrigin ?? origin}/api/automation${routeOf(webhook)}`;
  }

  async secret(webhook: WebhookRecord): Promise<string> {
    const secret = await this.vault.get(vaultName(webhook));
    if (!secret) {
      throw new CanvasError('no-secret', l10n.t('This editor does not hold the secret. Rotate it to get a new one.'));
    }
    hideSecret(secret);
    return secret;
  }

  async rotate(webhook: WebhookRecord): Promise<void> {
    const answer = await this.api.client.post<{ webhook_secret: string }>(`/v1/webhooks/${webhook.id}/rotate-secret`);
    await this.keep(webhook, answer.webhook_secret);
  }

  /** Signs and delivers an event, and says whether it started a run. */
  async deliver(webhook: WebhookRecord, text: string): Promise<boolean> {
    const event = parseEvent(text);
    const signature = sign(Buffer.from(JSON.stringify(event)), await this.secret(webhook));
    const headers = {
      [webhook.signature_header]: signature,
      [webhook.event_id_header ?? 'X-Delivery-Id']: randomUUID(),
    };
    return (await this.api.client.post<{ matched: number }>(routeOf(webhook), event, { headers })).matched > 0;
  }

  private async keep(webhook: WebhookRecord, secret: string): Promise<void> {
    hideSecret(secret);
    await this.vault.store(vaultName(webhook), secret);
  }
}

const vaultName = ({ id }: WebhookRecord) => `automations.webhook.${id}`;
const routeOf = ({ org_id, source }: WebhookRecord) => `/v1/events/${org_id}/${source}`;

function parseEvent(text: string): object {
  const refuse = (cause: string) => new CanvasError('bad-event', l10n.t('The event cannot be sent: {0}', cause));
  if (Buffer.byteLength(text) >= limits.webhookBytes)
    throw refuse(l10n.t('it is over {0} bytes.', limits.webhookBytes));
  if (!text.trim().startsWith('{')) throw refuse(l10n.t('it must be a JSON object.'));
  try {
    return JSON.parse(text.trim()) as object;
  } catch (error) {
    throw refuse(messageOf(error));
  }
}

/** A body that the service names as the trigger's first event. */
export function sampleEvent({ webhook, events = ['issues.opened'] }: WebhookTrigger): string {
  if (webhook === 'generic') return JSON.stringify({ message: 'A test event' }, null, 2);
  const [kind = '', action = 'opened'] = events[0]!.replace('.*', '').split('.');
  const item = { number: 1, title: 'A test event', body: 'Nothing needs doing.' };
  const bodies: Record<string, object> = {
    push: { ref: 'refs/heads/main', pusher: { name: 'octocat' }, commits: [] },
    issues: { action, issue: item },
    issue_comment: { action, issue: item, comment: { body: item.body } },
    pull_request_review: { action, pull_request: item, review: { state: 'commented' } },
    pull_request_review_comment: { action, pull_request: item, comment: { body: item.body } },
    workflow_run: { action, workflow_run: { name: item.title, conclusion: 'failure', head_branch: 'main' } },
  };
  return JSON.stringify({ ...(bodies[kind] ?? { action, [kind]: item }), sender: { login: 'octocat' } }, null, 2);
}
