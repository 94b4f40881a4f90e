import type { ProfileDraft } from '../../../extension/protocol/agents';

/** What each part of an agent's form is given. */
export interface PartProps {
  backend: string;
  draft: ProfileDraft;
  change: (fields: Partial<ProfileDraft>) => void;
}
