import { appFrameChannel, type AppRequest, type AppStart } from '../../extension/protocol/apps';
import type { Problem } from '../../extension/protocol/problem';
import { connect, start as given } from '../ui/host';

export const start = given as AppStart;
export const host = connect(appFrameChannel, {});

export function showProblem(container: HTMLElement, error: unknown): void {
  const text = Object.assign(document.createElement('p'), { className: 'app-problem', role: 'alert' });
  text.textContent = (error as Problem).message ?? String(error);
  container.replaceChildren(text);
}

/** Apps read an error's `status`, as they would from the typed client. */
export async function request({ body, ...rest }: AppRequest): Promise<unknown> {
  try {
    return await host.request(body instanceof FormData ? { ...rest, form: await partsOf(body) } : { ...rest, body });
  } catch (error) {
    throw Object.assign(error as Error, {
      status: Number(/^http-(\d+)$/.exec((error as Problem).code ?? '')?.[1]) || undefined,
    });
  }
}

function partsOf(form: FormData): Promise<AppRequest['form']> {
  return Promise.all(
    [...form].map(async ([name, value]) =>
      typeof value === 'string' ? { name, value } : { name, file: value.name, value: await base64(value) },
    ),
  );
}

function base64(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).replace(/^.*,/, ''));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

export function mountService({ container, query }: { container: HTMLElement; query?: Record<string, string> }) {
  const frame = Object.assign(document.createElement('iframe'), { className: 'app-service', title: start.app.title });
  frame.sandbox.add('allow-forms', 'allow-same-origin', 'allow-scripts');
  container.append(frame);
  host.serviceUrl().then(
    (url) => (frame.src = query ? `${url}?${new URLSearchParams(query)}` : url),
    (error: unknown) => showProblem(container, error),
  );
  return () => frame.remove();
}
