import { limits } from '../../../config/defaults.json';
import { gateFiles } from '../../protocol/gate';
import { Gate } from './gate';
import { Peer, RpcError } from './rpc';
import { report } from './session';
import { Store } from './store';

// Usage: gate FOLDER PROGRAM [ARGUMENT...], with the server on standard input and output. It runs on Node 20.
const [folder = '', ...command] = process.argv.slice(2);
const store = new Store(folder);
let gate: Gate | undefined;

/** Made at the server's first request, so that a failure reaches the user as its answer. */
function openGate(): Gate {
  const launch = store.read(gateFiles.launch);
  if (!launch) throw new RpcError(`The conversation's settings in ${folder} are gone. Start a new conversation.`);
  return new Gate(command, launch, store, (sessionId, update) =>
    server.notify('session/update', { sessionId, update }),
  );
}

async function leave(): Promise<void> {
  await gate?.session.close();
  process.exit();
}

const server: Peer = new Peer(
  process.stdin,
  process.stdout,
  {
    request: (method, params) => (gate ??= openGate()).serverAsks(method, params),
    notification: (method) => gate?.serverSays(method),
    noise: report,
    overflow: () => void leave(),
  },
  limits.acpLineBytes,
);

process.stdin.on('close', leave);
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, leave);
// The server never starts a gate again, so it has to outlive its own faults, and a log that nobody reads any more.
process.on('uncaughtException', report);
process.stderr.on('error', () => undefined);
