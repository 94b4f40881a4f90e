/** An error as it crosses to a webview. */
export interface Problem {
  message: string;
  code?: string;
  /** Pass it to `runFix` of the frame channel. */
  fix?: { label: string; command: string; args?: unknown[] };
}
