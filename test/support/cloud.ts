import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import {
  AgentServerClient,
  type CloudAppConversation,
  type CloudConversationStartRequest,
  type CloudConversationStartTask,
} from '@openhands/typescript-client/clients';
import { scriptedModel } from './model';
import { Relay } from './relay';
import { createRepository } from './repository';

type Answer = [status: number, body: unknown];

/**
 * A stand-in for OpenHands Cloud's own API, built from the routes and types of `CloudClient`. Its sandboxes are one
 * real Agent Server, behind a line that a pause cuts.
 */
export class CloudStandIn {
  url = '';
  key = 'dummy-cloud-key';
  /** What the user has done with the device code. */
  verdict: 'authorization_pending' | 'access_denied' | 'confirmed' = 'authorization_pending';
  readonly conversations = new Map<string, CloudAppConversation>();
  /** The method, path and organisation of each request. */
  readonly requests: string[] = [];
  private readonly tasks = new Map<string, CloudConversationStartTask>();
  private readonly lines = new Map<string, Relay>();
  private readonly server = createServer(async (request, response) => {
    const [status, body] = await this.answer(request);
    response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
  });

  constructor(private readonly sandbox: { url: string; key: string }) {}

  async listen(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return this;
  }

  close(): void {
    for (const line of this.lines.values()) line.close();
    this.server.close();
  }

  private async answer(request: IncomingMessage): Promise<Answer> {
    const { pathname, searchParams } = new URL(request.url!, this.url);
    const [route, body] = [`${request.method} ${pathname}`, await text(request)];
    this.requests.push(`${route} ${request.headers['x-org-id'] ?? ''}`.trim());
    if (route === 'POST /oauth/device/authorize') {
      return [
        200,
        { device_code: 'device', user_code: 'ABCD-1234', verification_uri: `${this.url}/verify`, interval: 1 },
      ];
    }
    if (route === 'POST /oauth/device/token') {
      return this.verdict === 'confirmed' ? [200, { access_token: this.key }] : [400, { error: this.verdict }];
    }
    if (request.headers.authorization !== `Bearer ${this.key}`) return [401, { detail: 'Unauthorized' }];

    const ids = searchParams.getAll('ids');
    const page = (items: unknown[]): Answer => [200, { items, next_page_id: null }];
    switch (route) {
      case 'GET /api/organizations': {
        const items = [
          { id: 'me', name: 'me', is_personal: true },
          { id: 'acme', name: 'Acme' },
        ];
        return [200, { items, current_org_id: 'acme' }];
      }
      case 'GET /api/keys/current':
        return [200, { id: '1', name: 'Device', org_id: null, user_id: 'me', auth_type: 'bearer' }];
      case 'GET /api/v1/settings':
        return [200, { provider_tokens_set: { github: null } }];
      case 'GET /api/v1/git/repositories/search':
        return page([
          { id: '1', full_name: 'acme/shop', git_provider: 'github', is_public: false, main_branch: 'main' },
        ]);
      case 'GET /api/v1/git/branches/search':
        return page(['develop', 'main'].map((name) => ({ name, commit_sha: '0', protected: false })));
      case 'GET /api/v1/app-conversations/search':
        return page([...this.conversations.values()]);
      case 'GET /api/v1/app-conversations':
        return [200, ids.map((id) => this.conversations.get(id) ?? null)];
      case 'GET /api/v1/app-conversations/start-tasks':
        return [200, ids.map((id) => this.tasks.get(id) ?? null)];
      case 'POST /api/v1/app-conversations':
        return [200, await this.start(JSON.parse(body))];
    }
    const [, id = '', action = request.method] = /\/(\w{32})(?:\/(\w+))?$/.exec(pathname) ?? [];
    const conversation = this.conversations.get(id);
    if (!conversation) return [404, { detail: 'Not Found' }];
    if (action === 'PATCH') conversation.public = JSON.parse(body).public;
    if (action === 'DELETE') this.conversations.delete(id);
    if (action === 'resume') await this.run(conversation);
    if (action === 'pause') {
      Object.assign(conversation, { sandbox_status: 'PAUSED', conversation_url: null, session_api_key: null });
      this.lines.get(id)!.close();
    }
    return [200, conversation];
  }

  private async start(request: CloudConversationStartRequest) {
    const [id, now] = [randomUUID().replaceAll('-', ''), new Date().toISOString()];
    const task = { id: randomUUID(), request, status: 'PREPARING_REPOSITORY', detail: null, app_conversation_id: null };
    if (request.selected_repository === 'acme/missing') {
      this.tasks.set(task.id, { ...task, status: 'ERROR', detail: 'Repository not found' });
      return task;
    }
    await new AgentServerClient({ host: this.sandbox.url, apiKey: this.sandbox.key }).conversations.createConversation({
      conversation_id: id,
      autotitle: false,
      agent: { kind: 'Agent', llm: (await scriptedModel()).llm, tools: [{ name: 'terminal' }] },
      workspace: { kind: 'LocalWorkspace', working_dir: createRepository().root },
    });
    const conversation = { ...request, id, sandbox_id: id, created_at: now, updated_at: now } as CloudAppConversation;
    await this.run(conversation);
    this.conversations.set(id, conversation);
    this.tasks.set(task.id, { ...task, status: 'READY', app_conversation_id: id });
    return task;
  }

  /** Each time at a new address. */
  private async run(conversation: CloudAppConversation): Promise<void> {
    const line = await Relay.to(this.sandbox.url);
    this.lines.set(conversation.id, line);
    conversation.sandbox_status = 'RUNNING';
    conversation.conversation_url = `${line.url}/api/conversations/${conversation.id}`;
    conversation.session_api_key = this.sandbox.key;
  }
}
