import type { Services } from '../../services';
import type { Page } from '../page';

export function serveAutomations(_page: Page, _services: Services): void {}
