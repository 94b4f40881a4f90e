import * as l10n from '@vscode/l10n';
import * as v from 'valibot';
import type { Trigger } from './automations/automations';
import type { Services } from './canvas/services';
import { CanvasError } from './common/errors';
import type { Conversation as Subject } from './conversations/conversation';
import type { AgentChoice, ApprovalMode, Place, Status } from './protocol/conversation';

/** What `activate` gives other extensions. `docs/api.md` describes each member. */
export interface AgentCanvas {
  start(task: Task): Promise<Conversation>;
  list(): Promise<Conversation[]>;
  search(text: string): Promise<Conversation[]>;
  attach(backend: { name: string; url: string; key: string }): Promise<void>;
  automate(automation: { name: string; task: Task; trigger: Trigger }): Promise<{ id: string; webhookUrl?: string }>;
}

export interface Task {
  prompt: string;
  folder?: string;
  agent?: AgentChoice;
  where?: Place;
  approvals?: ApprovalMode;
  backend?: string;
}

export interface Conversation {
  readonly id: string;
  readonly directory: string;
  readonly status: Status;
  readonly request?: { id: string; title: string };
  settled(): Promise<Status>;
  show(): Promise<void>;
  send(text: string): Promise<void>;
  stop(): Promise<void>;
  answer(requestId: string, allow: boolean, reason?: string): Promise<void>;
  transcript(): Promise<string>;
  changes(): Promise<{ path: string; hunks: { id: string }[] }[]>;
  reject(path: string, hunkId?: string): Promise<void>;
  rewind(turn: number): Promise<void>;
  undoRewind(): Promise<void>;
  land(): Promise<{ conflicts: string[] }>;
  delete(): Promise<void>;
}

interface Editor {
  /** The workspace's first folder. */
  folder(): string | undefined;
  show(conversation: string): Promise<void>;
}

const text = v.nullish(v.string());

/** Only the types. Each feature judges the values. */
const TaskShape = v.object({
  prompt: v.string(),
  folder: text,
  agent: v.optional(v.union([v.string(), v.object({ command: v.pipe(v.array(v.string()), v.nonEmpty()) })])),
  backend: text,
});

/** A caller may have no types, and should hear which argument is wrong before anything is done. */
function check(shapes: v.ObjectEntries, given: object): void {
  const [issue] = v.safeParse(v.object(shapes), given).issues ?? [];
  if (issue) throw new CanvasError('bad-input', l10n.t('“{0}” is not valid: {1}', v.getDotPath(issue)!, issue.message));
}

export function createApi({ backends, conversations, automations }: Services, editor: Editor): AgentCanvas {
  const present = (subject: Subject): Conversation => ({
    id: subject.id,
    get directory() {
      return subject.summary.directory;
    },
    get status() {
      return subject.summary.status;
    },
    get request() {
      return subject.summary.request;
    },
    settled: () => subject.settled(),
    show: () => editor.show(subject.id),
    send: (text) => subject.send({ text }),
    stop: () => subject.stop(),
    answer: async (request, allow, reason) => {
      check({ reason: text }, { reason });
      await subject.answer(request, { allow, reason: reason ?? undefined });
    },
    transcript: () => subject.markdown(),
    changes: async () => {
      const changes = await (await subject.requireCheckout()).changes();
      return changes.map(({ path, hunks }) => ({ path, hunks: hunks.map(({ id }) => ({ id })) }));
    },
    reject: async (path, hunkId) => {
      check({ path: v.string(), hunkId: text }, { path, hunkId });
      await (await subject.requireCheckout()).reject(path, hunkId ?? undefined);
    },
    rewind: (turn) => subject.rewind(turn),
    undoRewind: () => subject.undoRewind(),
    land: async () => (await subject.requireCheckout()).land(),
    delete: async () => {
      await conversations.delete(subject.id);
    },
  });

  /** The workspace says nothing about the folders of another machine. */
  const withFolder = async (task: Task): Promise<Task> => {
    check({ task: TaskShape }, { task });
    await backends.loaded;
    return backends.get(task.backend) === backends.managed ? { ...task, folder: task.folder ?? editor.folder() } : task;
  };

  return {
    start: async (task) => present(await conversations.start(await withFolder(task))),
    list: async () => {
      await conversations.fresh();
      return conversations.summaries().map(({ id }) => present(conversations.get(id)));
    },
    search: async (query) => {
      check({ text: v.string() }, { text: query });
      await conversations.fresh({ events: true });
      return (await conversations.search(query)).map((hit) => present(conversations.get(hit.conversation)));
    },
    attach: async (backend) => {
      check({ backend: v.object({ name: v.string(), url: v.string(), key: text }) }, { backend });
      await backends.attach(backend);
    },
    automate: async (automation) => {
      check({ automation: v.object({}) }, { automation });
      return automations.create({ ...automation, task: await withFolder(automation.task) });
    },
  };
}
