import { homedir } from 'node:os';
import * as l10n from '@vscode/l10n';
import type { Backend } from '../../backends/backend';
import type { Backends } from '../../backends/backends';
import { checkTools } from '../../backends/managed/checks';
import type { ManagedBackend } from '../../backends/managed/managed';
import { checkVersion } from '../../checkouts/git';
import { CanvasError, messageOf, type Fix } from '../../common/errors';
import { mask } from '../../common/mask';

export interface Finding {
  subject: string;
  isFine: boolean;
  text: string;
  fix?: Fix;
}

async function check(subject: string, look: () => Promise<string>): Promise<Finding> {
  try {
    return { subject, isFine: true, text: await look() };
  } catch (error) {
    return {
      subject,
      isFine: false,
      text: messageOf(error),
      fix: error instanceof CanvasError ? error.fix : undefined,
    };
  }
}

/** Looks at every tool and backend that we depend on. It installs nothing, and starts no server of this machine. */
export async function diagnose(backends: Backends<ManagedBackend>, signal?: AbortSignal): Promise<Finding[]> {
  const { managed, containers } = backends;
  const [tools, shell, env] = await Promise.all([
    checkTools(managed),
    managed.shell(),
    managed.environment(),
    backends.loaded,
  ]);
  const versionOf = async (program: string) =>
    (await shell.run([program, '--version'], { env })).stdout.toString().trim();

  const uv = async () => {
    if (tools.uv) return `${tools.uv.version} (${tools.uv.path})`;
    if (tools.isInstalled) return l10n.t('Not found, and not needed until the server is updated.');
    const fix = { label: l10n.t('Install uv'), command: 'agentCanvas.installUv' };
    throw new CanvasError('no-uv', l10n.t('Not found. It installs the Agent Server.'), { fix });
  };
  const python = async () =>
    tools.python ? `${tools.python.version} (${tools.python.path})` : l10n.t('uv will download it.');
  const node = async () => {
    const [version, npm] = await Promise.all([versionOf('node'), versionOf('npm')]);
    if (version && npm) return `${version}, npm ${npm}`;
    const fix = { label: l10n.t('Get Node.js'), command: 'vscode.open', args: ['https://nodejs.org/en/download'] };
    throw new CanvasError(
      'no-node',
      l10n.t('Node.js or npm was not found. Only agents other than OpenHands need them.'),
      { fix },
    );
  };
  const git = async () => {
    const version = await versionOf('git');
    checkVersion(version);
    return version;
  };
  const reach = async (backend: Backend) => {
    const isOurs = ['managed', 'container', 'projects', 'cloud'].includes(backend.kind);
    if (isOurs && backend.state.name === 'failed') throw backend.state.error;
    const server = isOurs ? backend.server : await backend.connect({ signal });
    return server ? `Agent Server ${server.version}` : l10n.t('Stopped. It starts when it is needed.');
  };

  return Promise.all([
    check('uv', uv),
    check('Python', python),
    check('Node.js', node),
    check('Git', git),
    check(l10n.t('Containers'), () => containers.checkEngine()),
    ...backends.all().map((backend) => check(`${backend.name} (${backend.kind})`, () => reach(backend))),
  ]);
}

/** For a bug report: it holds no key, and does not name the user's home folder. */
export function toReport(findings: Finding[], about: Record<string, string>): string {
  const lines = [
    ...Object.entries(about).map(([name, value]) => `- ${name}: ${value}`),
    ...findings.map(
      ({ subject, isFine, text }) => `- ${isFine ? '✓' : '✗'} ${subject}: ${text.replaceAll(/\s+/g, ' ')}`,
    ),
  ];
  return mask(`# Agent Canvas\n\n${lines.join('\n')}\n`).replaceAll(homedir(), '~');
}
