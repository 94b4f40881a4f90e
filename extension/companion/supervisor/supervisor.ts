import type { Socket } from 'node:net';
import { hasEnabledAutomations, hasUnfinishedRuns } from '../../backends/managed/automation-database';
import { onMessage, send, type FromSupervisor, type FromWindow, type Launch } from '../../backends/managed/control';
import { layoutOf } from '../../backends/managed/layout';
import { inBackground, log } from '../../common/log';
import { openDoor } from './door';
import { automationPlan, serverPlan } from './plans';
import { Service } from './service';
import { startSitter } from './sitting';
import { listenForWebhooks } from './webhooks';

/** Owns the server and the automation service, for as long as a window, a run or an automation needs them. */
export class Supervisor {
  private readonly windows = new Set<Socket>();
  private readonly server: Service;
  private readonly automation: Service;
  private webhookOrigin?: string;
  private wantsAutomation = false;
  private wantsToRetire = false;
  private ending?: FromSupervisor;
  private sitter?: ReturnType<typeof startSitter>;
  private review?: NodeJS.Timeout;

  constructor(private readonly launch: Launch) {
    const layout = layoutOf(launch.home);
    let serverKey: string | undefined;
    let webhookUrl: Promise<string> | undefined;
    const announce = (conversations: string[]) => this.broadcast({ type: 'changed', conversations });
    this.server = new Service({
      name: 'server',
      launch,
      folder: layout.server,
      plan: async (key) => {
        serverKey = key;
        return serverPlan(launch, key, await (webhookUrl ??= listenForWebhooks(() => serverKey, announce)));
      },
      onDidChange: () => {
        this.broadcast(this.status());
        void this.followServer();
      },
    });
    this.automation = new Service({
      name: 'automation',
      launch,
      folder: layout.automation,
      plan: async (key) => {
        this.webhookOrigin ??= await openDoor(launch.home, () => this.automation.address().url);
        return automationPlan(launch, key, this.server.address());
      },
      onDidChange: () => this.broadcast(this.status()),
    });
  }

  start(): void {
    this.server.start();
    this.reviewLater();
    const resumeAutomations = async () => (await hasEnabledAutomations(this.launch.home)) && this.automate();
    inBackground('Looking for enabled automations', resumeAutomations());
  }

  admit(window: Socket, token: string): void {
    onMessage<FromWindow>(window, (message) => {
      if (this.windows.has(window)) return this.obey(message);
      if (message.type !== 'hello' || message.token !== token) return void window.destroy();
      this.windows.add(window);
      this.sitter?.dispose();
      this.sitter = undefined;
      if (this.ending) send(window, this.ending);
      send(window, this.status());
    });
    window.on('close', () => {
      if (!this.windows.delete(window)) return;
      this.reviewLater();
      inBackground('Looking for turns that have no window', this.sitIfNeeded());
    });
  }

  async end(replace: boolean): Promise<void> {
    if (this.ending) return;
    log.info('Ending');
    this.ending = { type: 'ending', replace };
    this.broadcast(this.ending);
    await Promise.all([this.automation.stop(), this.server.stop()]);
    process.exit(0);
  }

  private obey(message: FromWindow): void {
    if (message.type === 'automate') this.automate();
    if (message.type === 'end') void this.end(message.replace);
    if (message.type === 'retire') {
      this.wantsToRetire = true;
      this.reviewLater(0);
    }
  }

  private automate(): void {
    this.wantsAutomation = true;
    void this.followServer();
  }

  /** The automation service holds the server's key, so it lives no longer than that key. */
  private async followServer(): Promise<void> {
    if (!this.server.isReady) await this.automation.stop();
    if (this.server.isReady && this.wantsAutomation && !this.ending) this.automation.start();
  }

  private async sitIfNeeded(): Promise<void> {
    const isAlone = () => this.windows.size === 0 && !this.sitter && !this.ending && this.server.isReady;
    if (!isAlone() || !(await this.hasActiveTurns()) || !isAlone()) return;
    const sitter = (this.sitter = startSitter(this.launch.home, this.server.address()));
    await sitter.ended;
    if (this.sitter === sitter) this.sitter = undefined;
  }

  private reviewLater(delay = this.launch.lingerMs): void {
    clearTimeout(this.review);
    this.review = setTimeout(() => inBackground('Checking whether the server is needed', this.endIfUnneeded()), delay);
  }

  private async endIfUnneeded(): Promise<void> {
    const isWatched = () => this.windows.size > 0;
    if (isWatched() && !this.wantsToRetire) return;
    this.reviewLater();
    if (await this.isBusy()) return;
    if (isWatched()) return this.wantsToRetire ? this.end(true) : undefined;
    const isAutomating = this.server.status.name !== 'failed' && (await hasEnabledAutomations(this.launch.home));
    if (!isAutomating && !isWatched()) await this.end(false);
  }

  /** A server that does not answer makes this fail, and so counts as busy. */
  private async isBusy(): Promise<boolean> {
    if (!this.server.isReady) return this.server.status.name === 'starting';
    if (this.automation.isReady && (await hasUnfinishedRuns(this.launch.home, this.server.startedAt))) return true;
    return this.sitter !== undefined || this.hasActiveTurns();
  }

  private async hasActiveTurns(): Promise<boolean> {
    const { countActive } = await import('../../backends/server/activity');
    return (await countActive(this.server.address())) > 0;
  }

  private status(): FromSupervisor {
    const {
      webhookOrigin,
      launch: { release },
    } = this;
    return { type: 'status', server: this.server.status, automation: this.automation.status, webhookOrigin, release };
  }

  private broadcast(message: FromSupervisor): void {
    for (const window of this.windows) send(window, message);
  }
}
