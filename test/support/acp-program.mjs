// The program behind `AcpAgent`. It is plain JavaScript with no dependencies, so that it starts at once.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const folder = process.argv[2];
const { minimal, slowStart } = JSON.parse(process.argv[3]);
const answers = new Map();
let cwd;

const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

function ask(method, params) {
  const id = randomUUID();
  send({ id, method, params });
  return new Promise((answer) => answers.set(id, answer));
}

async function hold(name, signal) {
  writeFileSync(join(folder, `reached-${name}`), '');
  while (!existsSync(join(folder, `release-${name}`)) && !signal?.aborted) await sleep(10);
}

class Turn {
  stopping = new AbortController();

  constructor(sessionId) {
    this.sessionId = sessionId;
  }

  async say({ say, paceMs }) {
    for (const text of [say].flat()) {
      if (paceMs) await sleep(paceMs);
      this.#update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
    }
  }

  think({ think: text }) {
    this.#update({ sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text } });
  }

  write({ write, text, ask }) {
    const path = resolve(cwd, write);
    const oldText = existsSync(path) ? readFileSync(path, 'utf8') : null;
    const call = { title: `Write ${write}`, kind: 'edit', content: [{ type: 'diff', path, oldText, newText: text }] };
    return this.#use(call, ask, () => {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    });
  }

  run({ run: command, ask }) {
    return this.#use({ title: command, kind: 'execute', rawInput: { command } }, ask, async (progress) => {
      // As real agents do, it gives the command a process group of its own.
      const child = spawn(command, { cwd, shell: true, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
      for (const output of [child.stdout, child.stderr]) {
        output.setEncoding('utf8').on('data', (data) => progress({ _meta: { terminal_output: { data } } }));
      }
      const { signal } = this.stopping;
      const [exitCode] = await once(child, 'close', { signal }).catch(() => [process.kill(-Number(child.pid))]);
      return { rawOutput: { exitCode } };
    });
  }

  async permit({ permit }) {
    await this.say({ say: (await this.#allowed({ toolCallId: randomUUID(), ...permit })) ? 'allowed' : 'denied' });
  }

  async question({ question: message, properties }) {
    const form = { mode: 'form', message, requestedSchema: { type: 'object', properties } };
    await this.say({ say: JSON.stringify(await ask('elicitation/create', { sessionId: this.sessionId, ...form })) });
  }

  plan({ plan }) {
    const entries = plan.map(([content, status]) => ({ content, status, priority: 'medium' }));
    this.#update({ sessionUpdate: 'plan', entries });
  }

  update({ update }) {
    this.#update(update);
  }

  hold({ hold: name, deaf }) {
    return hold(name, deaf ? undefined : this.stopping.signal);
  }

  print({ print }) {
    process.stdout.write(print);
  }

  fail({ fail }) {
    throw new Error(fail);
  }

  crash({ crash }) {
    console.error(crash);
    process.exit(3);
  }

  #update(update) {
    send({ method: 'session/update', params: { sessionId: this.sessionId, update } });
  }

  async #allowed(toolCall) {
    const options = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({ kind, name: kind, optionId: kind }));
    const { outcome } = await ask('session/request_permission', { sessionId: this.sessionId, toolCall, options });
    return outcome.optionId?.startsWith('allow');
  }

  async #use(fields, asks = true, act) {
    const toolCallId = minimal ? 'call' : randomUUID();
    const progress = (change) => this.#update({ sessionUpdate: 'tool_call_update', toolCallId, ...change });
    this.#update({ sessionUpdate: 'tool_call', toolCallId, status: 'pending', ...fields });
    if (asks && !(await this.#allowed({ toolCallId, ...fields }))) return;
    const result = await act(progress);
    if (!this.stopping.signal.aborted) progress({ status: 'completed', ...result });
  }
}

let turn;

function openSession(params, sessionId) {
  cwd = params.cwd;
  if (minimal) return { sessionId: 'only' };
  const update = {
    sessionUpdate: 'available_commands_update',
    availableCommands: [{ name: 'tidy', description: 'Tidy up' }],
  };
  send({ method: 'session/update', params: { sessionId, update } });
  const availableModes = [
    { id: 'code', name: 'Code' },
    { id: 'plan', name: 'Plan' },
  ];
  return { sessionId, modes: { currentModeId: 'code', availableModes } };
}

const methods = {
  async initialize() {
    if (slowStart) await hold('start');
    return minimal ? { protocolVersion: 1 } : { protocolVersion: 1, agentCapabilities: { loadSession: true } };
  },
  'session/new': (params) => openSession(params, randomUUID()),
  'session/cancel': () => turn?.stopping.abort(),
  async 'session/prompt'({ sessionId, prompt }) {
    const script = /#\d+/.exec(prompt[0].text)?.[0];
    const file = script && join(folder, script);
    const steps = file && existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : [{ say: 'Done.' }];
    const current = (turn = new Turn(sessionId));
    for (const step of steps) {
      if (current.stopping.signal.aborted) break;
      await current[Object.keys(step).find((name) => name in Turn.prototype)](step);
    }
    return { stopReason: current.stopping.signal.aborted ? 'cancelled' : 'end_turn' };
  },
  ...(!minimal && {
    'session/load': (params) => openSession(params, params.sessionId),
    'session/fork': (params) => openSession(params, randomUUID()),
    'session/set_mode': () => ({}),
    'session/set_model': () => ({}),
  }),
};

createInterface({ input: process.stdin })
  .on('close', () => process.exit())
  .on('line', async (line) => {
    const { id, method, params, result } = JSON.parse(line);
    appendFileSync(
      join(folder, 'log'),
      `${JSON.stringify({ at: Date.now(), pid: process.pid, method, params, result })}\n`,
    );
    if (!method) return answers.get(id)?.(result);
    if (!methods[method]) return send({ id, error: { code: -32601, message: 'Method not found' } });
    try {
      const reply = await methods[method](params);
      if (id !== undefined) send({ id, result: reply });
    } catch ({ message }) {
      send({ id, error: { code: -32603, message } });
    }
  });
