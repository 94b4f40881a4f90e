import type { Services } from '../../services';
import type { Page } from '../page';

export function serveAgentSettings(_page: Page, _services: Services): void {}
