import { chromium, type Browser } from 'playwright-core';
import which from 'which';

/** Chromium from `CHROMIUM` or PATH, or else an installed Google Chrome. */
export function launchBrowser(): Promise<Browser> {
  const executablePath = process.env.CHROMIUM || which.sync('chromium', { nothrow: true });
  return chromium.launch({
    ...(executablePath ? { executablePath } : { channel: 'chrome' }),
    args: ['--disable-gpu', '--disable-quic'],
  });
}
