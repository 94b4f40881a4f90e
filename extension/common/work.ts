/** How long work shows its progress and learns that it was cancelled. */
export interface Work {
  signal?: AbortSignal;
  report?: (message: string) => void;
}
