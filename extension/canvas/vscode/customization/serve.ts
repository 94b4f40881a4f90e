import type { Services } from '../../services';
import type { Page } from '../page';

export function serveCustomization(_page: Page, _services: Services): void {}
