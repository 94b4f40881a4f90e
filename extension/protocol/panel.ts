import type { Channel } from './channel';

export type SettingsSection = 'models' | 'agents' | 'secrets' | 'mcp' | 'skills' | 'plugins' | 'hooks' | 'apps';

/** What the Canvas panel shows. A `subject` is what the tab should open on, such as an automation's id. */
export type Location =
  { tab: 'board' | 'automations'; subject?: string } | { tab: 'settings'; section?: SettingsSection; subject?: string };

export interface PanelHost {
  /** The page is listening. Gives the location that was last asked for. */
  ready(): Location | undefined;
  arrived(location: Location): void;
  backends(): { id: string; name: string }[];
}

export interface PanelView {
  navigate(location: Location): void;
}

export const panelChannel: Channel<PanelHost, PanelView> = { name: 'panel' };
