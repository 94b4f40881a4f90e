import * as l10n from '@vscode/l10n';
import type { Server } from '../../backends/backend';
import { sandboxOf } from '../../backends/containers/sandbox-shell';
import { CanvasError } from '../../common/errors';
import type { Connection, ConnectionDraft, KeyChanges, Model, ModelDraft } from '../../protocol/agents';
import { put, type Definitions } from '../store/definitions';
import type { Keys } from '../store/keys';
import type { Registry } from '../store/registry';
import { cleanKeys, cleanUrl, findNamed, identify, invalid } from '../typed';
import { checkLlm, type Llm } from './check';

/** The models that the editor has, served as an OpenAI-compatible API on loopback. */
export interface EditorModels {
  /** Serves one for as long as this window is open. */
  serve(id: string): Promise<Llm>;
}

/** The server's fields that hold a key, and so may never be saved as options. */
const KEY_FIELDS = ['api_key', 'aws_access_key_id', 'aws_secret_access_key', 'aws_session_token'];

/** The user's models, and the connections that they share. */
export class Models {
  constructor(
    private readonly registry: Registry,
    private readonly keys: Keys,
    private readonly editor?: EditorModels,
  ) {}

  async save(draft: ModelDraft): Promise<Model> {
    const keys = await this.startingKeys(draft);
    return this.registry.change(async (definitions, setKeys) => {
      const fields = clean(definitions, draft);
      const name = draft.name?.trim() || freeName(definitions, fields.model, draft.id);
      const model = { ...fields, ...identify(definitions.models, { id: draft.id, name }) };
      put(definitions.models, model);
      await setKeys(model.id, keys);
      return model;
    });
  }

  /** Asks the model for one token, with the keys that saving would leave it. Saves nothing. */
  async test(draft: ModelDraft, server: Server): Promise<void> {
    const definitions = await this.registry.read();
    const model = { ...clean(definitions, draft), id: draft.id ?? draft.copyOf ?? '', name: draft.name || draft.model };
    await checkLlm(server, await this.llm(definitions, model, server, cleanKeys(draft.keys)));
  }

  makeDefault(id: string): Promise<void> {
    return this.registry.change(({ models }) => void models.sort((a, b) => Number(b.id === id) - Number(a.id === id)));
  }

  saveConnection(draft: ConnectionDraft): Promise<Connection> {
    return this.registry.change(async ({ connections }, setKeys) => {
      const connection = { ...identify(connections, draft), baseUrl: cleanUrl(draft.baseUrl) };
      put(connections, connection);
      await setKeys(connection.id, cleanKeys(draft.keys));
      return connection;
    });
  }

  /** Deletes a model or a connection that nothing uses. */
  delete(id: string): Promise<void> {
    return this.registry.change((definitions) => {
      const { models, connections, profiles } = definitions;
      const users = [...profiles.filter(({ model }) => model === id), ...models.filter((m) => m.connection === id)];
      if (users.length) {
        const names = users.map(({ name }) => name).join(', ');
        throw new CanvasError('in-use', l10n.t('It is used by {0}. Choose another there first.', names));
      }
      definitions.models = models.filter((model) => model.id !== id);
      definitions.connections = connections.filter((connection) => connection.id !== id);
      delete definitions.keys[id];
    });
  }

  /** The model as the server takes it, keys included. */
  async llm(definitions: Definitions, model: Model, server: Server, changes?: KeyChanges): Promise<Llm> {
    const address = await this.address(definitions, model, server, changes);
    await sandboxOf(server)?.admit([address.base_url]);
    return { stream: true, ...model.options, ...address };
  }

  private async address(definitions: Definitions, model: Model, server: Server, changes?: KeyChanges): Promise<Llm> {
    if (model.source === 'chatgpt') {
      return { model: model.model, auth_type: 'subscription', subscription_vendor: 'openai' };
    }
    if (model.source === 'editor') {
      if (this.editor && server.shell.local) return this.editor.serve(model.model);
      throw needsWindow(model);
    }
    const connection = definitions.connections.find(({ id }) => id === model.connection);
    const baseUrl = (connection ?? model).baseUrl;
    return {
      model: model.model,
      base_url: baseUrl,
      // The OpenAI client insists on a key, and would otherwise send the environment's to this address.
      ...(baseUrl && model.model.startsWith('openai/') && { api_key: 'none' }),
      ...(await this.keys.of(definitions, model.id, { ...changes, ...(connection && { api_key: null }) })),
      ...(await this.keys.of(definitions, connection?.id)),
    };
  }

  private async startingKeys({ copyOf, keys }: ModelDraft): Promise<KeyChanges> {
    return copyOf ? this.keys.of(await this.registry.read(), copyOf, cleanKeys(keys)) : cleanKeys(keys);
  }
}

export function needsWindow({ name }: Model): CanvasError {
  const message = l10n.t(
    '{0} is one of the editor’s models, so it works only on this machine, outside containers and automations. Choose another model.',
    name,
  );
  return new CanvasError('editor-model', message);
}

/** By name or id, or else by the provider's name for it. */
export function findModel({ models }: Definitions, wanted: string): Model | undefined {
  return findNamed(models, wanted) ?? models.find(({ model }) => model === wanted);
}

function clean({ connections }: Definitions, draft: ModelDraft): Omit<Model, 'id' | 'name'> {
  const { source = 'api', options = {} } = draft;
  const typed = draft.model.trim();
  if (!typed || typed.endsWith('/')) throw invalid(l10n.t('Choose a model.'));
  const misplaced = KEY_FIELDS.find((field) => field in options);
  if (misplaced) throw invalid(l10n.t('{0} is a key, so it cannot be saved as an option.', misplaced));
  if (source !== 'api') return { source, model: typed, options };

  const connection = draft.connection ? findNamed(connections, draft.connection) : undefined;
  if (draft.connection && !connection) throw invalid(l10n.t('There is no connection “{0}”.', draft.connection));
  const baseUrl = connection ? undefined : cleanUrl(draft.baseUrl);
  // The server cannot guess the provider of a model behind an address of the user's own.
  const model = (baseUrl ?? connection?.baseUrl) && !typed.includes('/') ? `openai/${typed}` : typed;
  return { source, model, baseUrl, connection: connection?.id, options };
}

function freeName({ models }: Definitions, model: string, id?: string): string {
  const base = model.split('/').at(-1)!.slice(0, 50);
  const others = models.filter((other) => other.id !== id);
  let name = base;
  for (let count = 2; findNamed(others, name); count++) name = `${base} ${count}`;
  return name;
}
