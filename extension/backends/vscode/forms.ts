import * as l10n from '@vscode/l10n';
import { execa } from 'execa';
import { cleanPort, cleanUrl, cleanWord, isPlainHttp } from '../remote/input';
import type { Route } from '../remote/routes';
import { sshHosts } from '../remote/ssh-hosts';
import { ask, choose, confirm } from './prompts';

const USUAL_PORT = 8000;

type RouteOf<Kind> = Extract<Route, { kind: Kind }>;

export interface Asking<R = Route> {
  title: string;
  /** When one is being edited. */
  current?: R;
  env: Record<string, string>;
}

interface Form<R> {
  label: string;
  detail: string;
  /** Also suggests a name. */
  ask(asking: Asking<R>): Promise<{ route: R; name: string }>;
}

/** The questions for each kind of route. */
export const forms = (): { [Kind in Route['kind']]: Form<RouteOf<Kind>> } => ({
  attached: {
    label: `$(server) ${l10n.t('By Address')}`,
    detail: l10n.t('An Agent Server or an Agent Canvas that is already running'),
    async ask({ title, current }) {
      const prompt = l10n.t('The address of the server, with its path if it is behind a proxy.');
      const url = await ask(
        { title, prompt, value: current?.url, placeHolder: 'https://agents.example.com' },
        cleanUrl,
      );
      const allowPlainHttp = isPlainHttp(url);
      if (allowPlainHttp && url !== current?.url) {
        await confirm(
          l10n.t('Send the key to {0} without encryption?', new URL(url).host),
          l10n.t(
            'Anyone on the network in between could read it, and with it run commands on that machine. HTTPS or SSH prevents that.',
          ),
          l10n.t('Use Plain HTTP'),
        );
      }
      return { route: { kind: 'attached', url, allowPlainHttp }, name: new URL(url).host };
    },
  },
  ssh: {
    label: `$(remote) ${l10n.t('Over SSH')}`,
    detail: l10n.t('A server that is already running on a host that you can log in to'),
    async ask({ title, current }) {
      const host = await askHost(title, current?.host);
      return { route: { kind: 'ssh', host, ...(await askPorts(title, current)) }, name: host };
    },
  },
  kubernetes: {
    label: `$(layers) ${l10n.t('In Kubernetes')}`,
    detail: l10n.t('A service or pod, through kubectl port-forward'),
    async ask({ title, current, env }) {
      const word = (prompt: string, value?: string) => ask({ title, prompt, value }, cleanWord);
      const usual =
        current?.context ?? (await execa('kubectl', ['config', 'current-context'], { env, reject: false })).stdout;
      const context = await word(l10n.t('The kubectl context.'), usual);
      const namespace = await word(l10n.t('The namespace.'), current?.namespace ?? 'default');
      const resource = await word(l10n.t('The service or pod.'), current?.resource ?? 'service/agent-canvas');
      return {
        route: { kind: 'kubernetes', context, namespace, resource, ...(await askPorts(title, current)) },
        name: context,
      };
    },
  },
});

export async function askHost(title: string, current?: string): Promise<string> {
  const hosts = current ? [] : await sshHosts();
  const other = { label: `$(edit) ${l10n.t('Another Host…')}`, alwaysShow: true };
  const items = [...hosts.map((label) => ({ label })), other];
  const picked = hosts.length > 0 ? await choose(title, l10n.t('A host from your SSH configuration'), items) : other;
  if (picked !== other) return picked.label;
  return ask(
    { title, prompt: l10n.t('The host, as you would give it to ssh.'), value: current, placeHolder: 'user@host' },
    cleanWord,
  );
}

async function askPorts(title: string, current?: { port: number; automationPort?: number }) {
  const value = String(current?.port ?? USUAL_PORT);
  const port = await ask({ title, prompt: l10n.t('The port of the Agent Server there.'), value }, cleanPort);
  const prompt = l10n.t('The port of the automation service. Leave it empty if it is the same, or if there is none.');
  const optionalPort = (text: string) => (text.trim() ? cleanPort(text) : undefined);
  return {
    port,
    automationPort: await ask({ title, prompt, value: current?.automationPort?.toString() }, optionalPort),
  };
}
