import type { Channel } from './channel';

export interface OnboardingStart {
  /** The id of the agent to begin with. */
  agent?: string;
  backend: { id: string; name: string };
  /** A conversation that failed, and goes on once the credentials work. */
  failed?: { title: string; model?: string };
  /** The name of the folder that the first conversation works in. */
  folder?: string;
}

interface OnboardingHost {
  /** Installs and starts the server, and gives its version. */
  connect(): Promise<string>;
  /** Downloads the agent. A later call cancels an earlier one. */
  download(agent: string): Promise<void>;
  cancel(step: 'connect' | 'download'): void;
  /** Makes the agent the default, starts a conversation and shows it. */
  sayHello(agent: string, prompt: string): Promise<void>;
  revive(): Promise<void>;
}

interface OnboardingView {
  progress(step: 'connect' | 'download', message: string): void;
}

export const onboardingChannel: Channel<OnboardingHost, OnboardingView> = { name: 'onboarding' };
