import { agentSettingsChannel } from '../../../extension/protocol/agent-settings';
import { connect } from '../../ui/host';
import { live } from '../../ui/live';

/** `useSaved` loads again whenever agents, models or secrets change, in any window. */
const [useSaved, changed] = live();
export { useSaved };

export const host = connect(agentSettingsChannel, { changed });
