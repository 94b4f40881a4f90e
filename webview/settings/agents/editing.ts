import { navigate } from '../../panel/location';

/**
 * The open form is part of the page's location, so that an error's fix can lead straight to it. A subject is `new`,
 * an entry's id, or `copy:` and an id.
 */
export function editing(section: 'models' | 'agents' | 'secrets', subject = '') {
  return {
    id: subject.replace('copy:', ''),
    isCopy: subject.startsWith('copy:'),
    open: (next: string) => navigate({ tab: 'settings', section, subject: next }),
    close: () => navigate({ tab: 'settings', section }),
  };
}
