import type { AcpLaunch } from '../../agents/agents';
import type { Work } from '../../common/work';
import type { ApprovalMode } from '../../protocol/conversation';
import type { Driver, DriverTarget } from '../driver';

/** The fields of the create request that run the program behind the gate. */
export declare function acpRequest(
  target: DriverTarget,
  launch: AcpLaunch,
  options: { approvals: ApprovalMode; root: string; plan?: boolean },
  work?: Work,
): Promise<Record<string, unknown>>;

export declare function acpDriver(target: DriverTarget): Driver;

/** Removes what the gate kept for a deleted conversation. */
export declare function removeGateState(target: DriverTarget): Promise<void>;
