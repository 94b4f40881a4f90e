import type { AgentServerClient } from '@openhands/typescript-client/clients';
import { WebSocket } from 'ws';
import { hasCode } from '../../common/errors';
import type { Disposable } from '../../common/lifetime';
import { log } from '../../common/log';
import type { ServerEvent, SessionFrame } from '../backend';
import { backoff } from '../backoff';
import type { Address } from './address';
import { readBacklog } from './backlog';

const CLOSED = { badKey: 4001, unknownConversation: 4004 };

export const TIMING = {
  handshakeMs: 10_000,
  heartbeatMs: 15_000,
  /** The server holds its replay back for as long as a tool call runs. */
  replayMs: 750,
};

type WireFrame = SessionFrame | { type: 'sync'; through_seq?: number } | { type: 'item_started' | 'error' };

interface Following {
  address: Address;
  client: AgentServerClient;
  conversation: string;
  afterSeq: number;
  receive: (frame: SessionFrame) => void;
  onKeyRefused: () => void;
  /** Compressing delays every frame, and pays only across a network. */
  isFar?: boolean;
  timing?: typeof TIMING;
}

/** One conversation's events, across as many sockets as it takes. */
export class Follower implements Disposable {
  private cursor: number;
  private phase: 'behind' | 'live' | 'disconnected' | 'ended' = 'behind';
  private failures = 0;
  private socket?: WebSocket;
  private retry?: NodeJS.Timeout;

  constructor(private readonly following: Following) {
    this.cursor = following.afterSeq;
    this.open();
  }

  dispose(): void {
    this.phase = 'ended';
    clearTimeout(this.retry);
    this.socket?.terminate();
  }

  private open(): void {
    const { address, conversation, timing = TIMING } = this.following;
    const url = `${address.url.replace(/^http/, 'ws')}/sockets/session/${conversation}?after_seq=${this.cursor}`;
    const options = { handshakeTimeout: timing.handshakeMs, perMessageDeflate: this.following.isFar ?? false };
    const socket = (this.socket = new WebSocket(url, options));
    let replayEnd = Infinity;
    let heard = true;
    let heartbeat: NodeJS.Timeout | undefined;
    let lateReplay: NodeJS.Timeout | undefined;

    const beat = () => {
      if (!heard) return socket.terminate();
      heard = false;
      socket.ping();
    };
    const replayWithoutSocket = async () => {
      if ((await this.fillGap()) && socket.readyState === WebSocket.OPEN) this.caughtUp();
    };

    // Counts bytes and not frames, so that a large frame on a slow line is no silence.
    socket.on('upgrade', (response) => socket.once('open', () => response.socket.on('data', () => (heard = true))));
    socket.on('open', () => {
      socket.send(JSON.stringify({ type: 'auth', session_api_key: address.key }));
      heartbeat = setInterval(beat, timing.heartbeatMs);
      lateReplay = setTimeout(() => void replayWithoutSocket(), timing.replayMs);
    });
    socket.on('message', (data: Buffer) => {
      clearTimeout(lateReplay);
      const frame = parse(data);
      if (frame?.type === 'sync') replayEnd = frame.through_seq ?? -1;
      if (frame?.type === 'durable') this.deliver(frame.seq, frame.event);
      // A snapshot follows the replay, even one that skipped an unreadable last event.
      if (this.cursor >= replayEnd || frame?.type === 'transient') this.caughtUp();
      if (frame?.type === 'transient' || frame?.type === 'delta' || frame?.type === 'item_aborted') this.emit(frame);
    });
    socket.on('error', (error) => this.phase !== 'ended' && log.debug(`The socket of ${conversation} failed`, error));
    socket.on('close', (code, reason) => {
      clearInterval(heartbeat);
      clearTimeout(lateReplay);
      void this.recover(code, reason.toString());
    });
  }

  private async recover(code: number, reason: string): Promise<void> {
    if (this.phase === 'ended') return;
    if (code === CLOSED.unknownConversation) return this.end({ type: 'gone' });
    if (code === CLOSED.badKey) {
      this.end({ type: 'disconnected' });
      return this.following.onKeyRefused();
    }
    const before = this.cursor;
    if (reason === 'frame_too_large') await this.fillGap();
    this.reopen(this.cursor > before);
  }

  private reopen(atOnce: boolean): void {
    if (this.phase === 'ended') return;
    if (atOnce) return this.open();
    if (this.phase !== 'disconnected') {
      this.phase = 'disconnected';
      this.emit({ type: 'disconnected' });
    }
    this.retry = setTimeout(() => this.phase !== 'ended' && this.open(), backoff(this.failures++));
  }

  private async fillGap(): Promise<boolean> {
    const { client, conversation } = this.following;
    const from = this.cursor;
    try {
      const events = await readBacklog(client, conversation, from);
      events.forEach((event, index) => this.deliver(from + 1 + index, event));
      return true;
    } catch (error) {
      if (hasCode(error, 'http-404')) this.end({ type: 'gone' });
      else log.debug(`Could not read the events of ${conversation}`, error);
      return false;
    }
  }

  private deliver(seq: number, event: ServerEvent): void {
    if (seq <= this.cursor) return;
    this.cursor = seq;
    this.emit({ type: 'durable', seq, event });
  }

  private caughtUp(): void {
    if (this.phase === 'live' || this.phase === 'ended') return;
    this.phase = 'live';
    this.failures = 0;
    this.emit({ type: 'caught_up' });
  }

  private end(last: SessionFrame): void {
    this.emit(last);
    this.dispose();
  }

  private emit(frame: SessionFrame): void {
    if (this.phase === 'ended') return;
    try {
      this.following.receive(frame);
    } catch (error) {
      log.error(`Could not handle a ${frame.type} frame`, error);
    }
  }
}

function parse(data: Buffer): WireFrame | undefined {
  try {
    return JSON.parse(data.toString()) as WireFrame;
  } catch (error) {
    log.warn('Skipped a frame that is not JSON', error);
    return undefined;
  }
}
