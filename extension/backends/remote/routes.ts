import * as l10n from '@vscode/l10n';
import * as v from 'valibot';
import { CanvasError } from '../../common/errors';
import { cleanPort, cleanUrl, cleanWord, isPlainHttp } from './input';
import { sshForwarder, sshTerminal } from './ssh';
import { openTunnel, type Passage, type Reaching } from './tunnel';

const ports = { port: v.number(), automationPort: v.optional(v.number()) };

/** How a saved backend is reached. A new kind is a variant here, a case in `wayOf`, and a form in `vscode/forms.ts`. */
export const Route = v.variant('kind', [
  v.object({ kind: v.literal('attached'), url: v.string(), allowPlainHttp: v.optional(v.boolean()) }),
  v.object({ kind: v.literal('ssh'), host: v.string(), ...ports }),
  v.object({
    kind: v.literal('kubernetes'),
    context: v.string(),
    namespace: v.string(),
    resource: v.string(),
    ...ports,
  }),
]);
export type Route = v.InferOutput<typeof Route>;

interface Way {
  /** The route in its clean form. */
  route: Route;
  /** Where it leads, for the user. */
  label: string;
  open(reaching: Reaching): Promise<Passage>;
  terminalCommand?(directory: string): string[];
}

/** Throws for a route that must not be used. */
export function wayOf(route: Route): Way {
  switch (route.kind) {
    case 'attached': {
      const url = cleanUrl(route.url);
      if (isPlainHttp(url) && !route.allowPlainHttp) {
        const message = l10n.t(
          '{0} is plain HTTP to another machine, so the key would travel unencrypted. Use HTTPS or an SSH tunnel.',
          url,
        );
        throw new CanvasError('plain-http', message);
      }
      return { route: { ...route, url }, label: url, open: async () => ({ url, automationUrl: url, dispose() {} }) };
    }
    case 'ssh': {
      const host = cleanWord(route.host);
      return {
        route: { ...route, host },
        label: `ssh ${host}:${cleanPort(route.port)}`,
        open: (reaching) => openTunnel(sshForwarder(host), route, reaching),
        terminalCommand: (directory) => sshTerminal(host, directory),
      };
    }
    case 'kubernetes': {
      const [context, namespace, resource] = [
        cleanWord(route.context),
        cleanWord(route.namespace),
        cleanWord(route.resource),
      ];
      const kubectl = ['kubectl', `--context=${context}`, `--namespace=${namespace}`];
      return {
        route: { ...route, context, namespace, resource },
        label: `${context}/${namespace}/${resource}:${cleanPort(route.port)}`,
        open: (reaching) =>
          openTunnel(
            {
              command: (forwards) => [
                ...kubectl,
                'port-forward',
                '--address=127.0.0.1',
                resource,
                ...forwards.map(({ local, remote }) => `${local}:${remote}`),
              ],
              ignoresInput: true,
              isOpen: (output, forwards) =>
                forwards.every(({ local }) => output.includes(`Forwarding from 127.0.0.1:${local} `)),
            },
            route,
            reaching,
          ),
      };
    }
  }
}
