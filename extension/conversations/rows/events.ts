import type { ServerEvent } from '../../backends/backend';
import type { Content } from '../message';

/** The fields that we read, of the kinds of event that we know. */
export interface Events {
  MessageEvent: Judged & {
    llm_message: { content: Content[]; reasoning_content?: string | null };
    activated_skills?: string[];
  };
  ActionEvent: Judged &
    ToolCall & {
      action: Action | null;
      tool_call?: { arguments: string };
      thought?: Content[];
      reasoning_content?: string | null;
      security_risk?: string;
      summary?: string | null;
    };
  ObservationEvent: ToolCall & { action_id: string; observation: Observation };
  UserRejectObservation: ToolCall & { action_id: string; rejection_reason: string };
  AgentErrorEvent: ToolCall & { error: string };
  ConversationErrorEvent: Failure;
  ServerErrorEvent: Failure;
  ConversationStateUpdateEvent: { key: string; value: unknown };
  HookExecutionEvent: {
    hook_event_type: string;
    hook_command: string;
    success: boolean;
    blocked: boolean;
    exit_code: number;
  } & Partial<Record<'stdout' | 'stderr' | 'reason' | 'error', string | null>>;
  Condensation: { forgotten_event_ids: string[]; summary?: string | null };
  CondensationSummaryEvent: { summary: string };
  CondensationRequest: object;
  PauseEvent: object;
  InterruptEvent: object;
  SystemPromptEvent: object;
  SecurityAnalysisEvent: object;
  TokenEvent: object;
  LLMCompletionLogEvent: object;
  StreamingDeltaEvent: object;
}

export type Known<Kind extends keyof Events> = ServerEvent & Events[Kind];

interface ToolCall {
  tool_name: string;
  tool_call_id: string;
}

interface Judged {
  critic_result?: { score: number; message?: string | null } | null;
}

interface Failure {
  code: string;
  detail: string;
  classification?: { kind: string } | null;
}

type Texts<Name extends string> = Partial<Record<Name, string | null>>;

export type Action = { kind: string; line?: number | null; data?: object } & Texts<
  | 'command'
  | 'path'
  | 'file_path'
  | 'file_text'
  | 'content'
  | 'old_str'
  | 'new_str'
  | 'old_string'
  | 'new_string'
  | 'patch'
  | 'pattern'
  | 'url'
  | 'name'
  | 'profile_name'
  | 'description'
  | 'prompt'
  | 'task'
  | 'thought'
  | 'message'
>;

type Observation = {
  kind: string;
  content?: Content[];
  is_error?: boolean;
  exit_code?: number | null;
  task_list?: { title: string; notes?: string; status: string }[];
} & Texts<'old_content' | 'new_content' | 'screenshot_data' | 'command'>;
