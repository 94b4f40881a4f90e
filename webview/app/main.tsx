import './app.css';
import * as l10n from '@vscode/l10n';
import { host, mountService, request, showProblem, start } from './host';

type Cleanup = (() => void) | undefined;
type Mount = (context: {
  container: HTMLElement;
  path: string;
  navigate: (route: string) => void;
}) => Cleanup | Promise<Cleanup>;

const { app } = start;
const root = document.getElementById('app')!;
const base = `/extensions/${app.name}`;
const mounts = new Map<string, Mount>();
let shown: Promise<Cleanup> = Promise.resolve(undefined);

function navigate(route: string): void {
  void host.navigated.asEvent(route);
  if (route.startsWith(`${base}/`)) show(route);
}

/** The page whose path is the longest start of the route is mounted, and gets the rest. */
function show(route: string): void {
  const path = route.slice(base.length).replace(/[?#].*/, '');
  const page = app.pages
    .filter((declared) => `${path}/`.startsWith(`${declared.path}/`))
    .toSorted((a, b) => b.path.length - a.path.length)[0];
  shown = shown
    .then((unmount) => {
      unmount?.();
      const mount = page && mounts.get(page.id);
      if (!mount) throw new Error(l10n.t('{0} has no page at {1}.', app.title, path));
      const container = document.createElement('div');
      root.replaceChildren(container);
      return mount({ container, path: path.slice(page.path.length + 1), navigate });
    })
    .catch((error: unknown) => {
      showProblem(root, error);
      return undefined;
    });
}

/** Version 1 of the interface that Agent Canvas gives its apps. */
const api = {
  apiVersion: '1',
  extension: { name: app.name, version: app.version, resolvedRef: app.revision ?? null },
  backend: { id: start.backend, kind: 'local', orgId: null },
  agentServer: { request },
  appBackendView: start.canShowService && app.service ? { mount: mountService } : undefined,
  navigate,
  registerPage(id: string, mount: Mount) {
    mounts.set(id, mount);
    return () => mounts.delete(id);
  },
};

try {
  const url = URL.createObjectURL(new Blob([await host.bundle()], { type: 'text/javascript' }));
  const { activate } = (await import(url)) as { activate: (host: typeof api) => unknown };
  await activate(api);
  show(start.route);
} catch (error) {
  showProblem(root, error);
}
