import type { Channel } from './channel';

export interface AppPage {
  id: string;
  title: string;
  path: string;
}

export interface App {
  name: string;
  title: string;
  version: string;
  description: string;
  source: string;
  revision?: string;
  enabled: boolean;
  pages: AppPage[];
  /** The program that it runs beside the server, if it has one. */
  service?: { command: string; state: string; detail?: string };
}

export interface AppsHost {
  list(backend: string): Promise<App[]>;
  install(backend: string, source: string): Promise<unknown>;
  /** Enabling first asks whether the user trusts it. */
  setEnabled(backend: string, name: string, enabled: boolean): Promise<void>;
  update(backend: string, name: string): Promise<void>;
  uninstall(backend: string, name: string): Promise<void>;
  setRunning(backend: string, name: string, running: boolean): Promise<void>;
  showLog(backend: string, name: string): Promise<void>;
  open(backend: string, name: string, path: string): Promise<void>;
}

export const appsChannel: Channel<AppsHost, object> = { name: 'apps' };

/** What an app asks of its Agent Server. */
export interface AppRequest {
  method?: string;
  path: string;
  headers?: Record<string, string>;
  body?: unknown;
  /** In place of `body`. A part with a `file` name has its value in base64. */
  form?: { name: string; value: string; file?: string }[];
}

export interface AppStart {
  app: App;
  backend: string;
  /** Whether a frame can reach the app's service. */
  canShowService: boolean;
  route: string;
}

/** All that an app's page can reach. */
export interface AppFrameHost {
  bundle(): Promise<string>;
  request(request: AppRequest): Promise<unknown>;
  serviceUrl(): Promise<string>;
  /** The app went to a route: one of its own, or a conversation's. */
  navigated(route: string): void;
}

export const appFrameChannel: Channel<AppFrameHost, object> = { name: 'app' };
