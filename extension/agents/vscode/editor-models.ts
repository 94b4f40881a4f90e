import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import { CanvasError, messageOf } from '../../common/errors';
import { Refusal } from '../../common/http';
import type { ModelOffer } from '../../protocol/agent-settings';
import { settingsFix } from '../fixes';
import { Bridge, type ChatRequest, type ReplyPart } from '../models/bridge';
import type { Llm } from '../models/check';
import type { EditorModels } from '../models/models';

/** The server refuses a model that says it holds less. */
const SMALLEST_CONTEXT = 16_384;

const idOf = ({ vendor, id }: vscode.LanguageModelChat) => `${vendor}/${id}`;

export async function listEditorModels(): Promise<ModelOffer[]> {
  const models = await vscode.lm.selectChatModels();
  return models.map((model) => ({ id: idOf(model), label: `${model.name} (${model.vendor})` }));
}

/** Lets the OpenHands agent use the models of `vscode.lm`. */
export class EditorBridge implements EditorModels {
  private readonly bridge = new Bridge(ask);

  async serve(id: string): Promise<Llm> {
    const { maxInputTokens: size } = await find(id);
    return {
      ...(await this.bridge.llm(id)),
      num_retries: 2,
      ...(size >= SMALLEST_CONTEXT && { max_input_tokens: size }),
    };
  }

  dispose(): void {
    this.bridge.dispose();
  }
}

async function find(wanted: string): Promise<vscode.LanguageModelChat> {
  const [vendor, id] = wanted.split(/\/(.*)/);
  const [model] = await vscode.lm.selectChatModels({ vendor, id });
  if (model) return model;
  const message = l10n.t(
    'The editor has no model {0} now. Sign in to the extension that provides it, or choose another.',
    wanted,
  );
  throw new CanvasError('editor-model', message, { fix: settingsFix('models') });
}

async function* ask(id: string, request: ChatRequest, signal: AbortSignal): AsyncGenerator<ReplyPart> {
  const model = await find(id);
  const cancellation = new vscode.CancellationTokenSource();
  signal.addEventListener('abort', () => cancellation.cancel());
  const options = {
    justification: l10n.t('The OpenHands agent uses this model to work on your tasks.'),
    tools: request.tools.map(({ function: { name, description, parameters } }) => ({
      name,
      description,
      inputSchema: parameters ?? undefined,
    })),
  };
  try {
    const { stream } = await model.sendRequest(request.messages.map(toMessage), options, cancellation.token);
    for await (const part of stream) {
      if (part instanceof vscode.LanguageModelTextPart) yield part.value;
      if (part instanceof vscode.LanguageModelToolCallPart)
        yield { id: part.callId, name: part.name, input: part.input };
    }
  } catch (error) {
    // A refusal or a spent quota will not change on a second try, but any other failure may.
    const isFinal = error instanceof vscode.LanguageModelError && error.code !== 'Unknown';
    throw new Refusal(isFinal ? 400 : 502, messageOf(error));
  } finally {
    cancellation.dispose();
  }
}

/** The editor's stable API has no system role, so the system prompt goes as a message of the user. */
function toMessage(message: ChatRequest['messages'][number]): vscode.LanguageModelChatMessage {
  const { role, content, tool_calls: calls, tool_call_id: answered } = message;
  const given = typeof content === 'string' ? [{ type: 'text' as const, text: content }] : content;
  const parts = given
    .filter((part) => part.type !== 'text' || part.text)
    .map((part) => (part.type === 'text' ? new vscode.LanguageModelTextPart(part.text) : toImage(part.image_url.url)));
  if (answered) return vscode.LanguageModelChatMessage.User([new vscode.LanguageModelToolResultPart(answered, parts)]);
  if (role !== 'assistant') return vscode.LanguageModelChatMessage.User(parts);
  const made = calls.map(
    ({ id, function: call }) => new vscode.LanguageModelToolCallPart(id, call.name, JSON.parse(call.arguments || '{}')),
  );
  return vscode.LanguageModelChatMessage.Assistant([...parts, ...made]);
}

function toImage(url: string): vscode.LanguageModelDataPart | vscode.LanguageModelTextPart {
  const [, type, data] = /^data:([^;,]+);base64,(.*)$/s.exec(url) ?? [];
  return type && data
    ? vscode.LanguageModelDataPart.image(Buffer.from(data, 'base64'), type)
    : new vscode.LanguageModelTextPart(url);
}
