import type { ServerEvent } from '../../backends/backend';
import type { Transcript } from '../rows/transcript';

/** Sees every event of an ACP conversation first. Returning true keeps it from the common fold. */
export declare function foldAcp(event: ServerEvent, transcript: Transcript): boolean;
