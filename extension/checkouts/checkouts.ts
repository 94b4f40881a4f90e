import type { Shell } from '../common/shell';
import type { Work } from '../common/work';
import type { Place } from '../protocol/conversation';
import type { Checkout } from './checkout';

export interface CheckoutRequest {
  id: string;
  folder: string;
  place: Place;
  /** Gives the branch its name. */
  title: string;
  /** A ref, or another checkout as it was before a turn. By default, the folder with its uncommitted work. */
  base?: string | { checkout: Checkout; turn?: string };
}

export declare class Checkouts {
  /** Starts a folder's first checkpoint early, while the user types. */
  warm(shell: Shell, folder: string): void;
  /** A folder that is no repository works as place `folder`, and is not made one. */
  create(shell: Shell, request: CheckoutRequest, work?: Work): Promise<Checkout>;
  /** The same object for the same id. */
  open(shell: Shell, id: string): Promise<Checkout>;
}
