import type { Services } from '../../services';
import { serveApps } from '../apps/serve';
import type { Page } from '../page';
import { serveAddons } from './addons';
import { serveHooks } from './hooks';
import { serveMcp } from './mcp';

export function serveCustomization(page: Page, services: Services): void {
  for (const serve of [serveMcp, serveAddons, serveHooks, serveApps]) serve(page, services);
}
