import { mcpChannel } from '../../../extension/protocol/mcp';
import { connect } from '../../ui/host';

export const host = connect(mcpChannel, {});
