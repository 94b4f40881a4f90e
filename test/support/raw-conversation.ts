import type { Server, SessionFrame } from '../../extension/backends/backend';
import { scriptedModel } from './model';
import { scratchFolder } from './scratch';
import { until } from './until';

/** A conversation made by the server's API alone, as another client would make it. */
export async function rawConversation({ client }: Pick<Server, 'client'>, folder = scratchFolder('work')) {
  const { llm } = await scriptedModel();
  const { id } = await client.post<{ id: string }>('/api/conversations', {
    agent: { kind: 'Agent', llm: { ...llm, usage_id: 'agent' }, tools: [{ name: 'terminal' }] },
    workspace: { kind: 'LocalWorkspace', working_dir: folder },
    autotitle: false,
  });
  const path = `/api/conversations/${id}`;
  const status = async () => (await client.get<{ execution_status: string }>(path)).execution_status;
  return {
    id,
    folder,
    status,
    say: (text: string, run = false) =>
      client.post(`${path}/events`, { role: 'user', content: [{ type: 'text', text }], run }),
    finished: () => until(async () => (await status()) === 'finished', 'the run to finish'),
  };
}

/** Collects the frames of `follow`. */
export class Frames {
  readonly all: SessionFrame[] = [];
  readonly receive = (frame: SessionFrame) => void this.all.push(frame);

  get seqs(): number[] {
    return this.all.flatMap((frame) => (frame.type === 'durable' ? frame.seq : []));
  }

  get events() {
    return this.all.flatMap((frame) => (frame.type === 'durable' ? frame.event : []));
  }

  count(type: SessionFrame['type']): number {
    return this.all.filter((frame) => frame.type === type).length;
  }

  until(type: SessionFrame['type'], count = 1) {
    return until(() => this.count(type) >= count, `${type} frame ${count}`);
  }

  untilText(text: string) {
    return until(() => this.events.some((event) => JSON.stringify(event).includes(text)), `an event with "${text}"`);
  }
}
