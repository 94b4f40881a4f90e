import type { ScriptedModel } from '../../support/model';

/** The time from giving a prompt to `send` until the model is asked to act on it. */
export async function firstCall(model: ScriptedModel, send: (prompt: string) => Promise<unknown>): Promise<number> {
  const called = Promise.withResolvers<number>();
  const script = model.script(() => {
    called.resolve(performance.now());
    return { text: 'Done.' };
  });
  const began = performance.now();
  await send(script.prompt());
  return (await called.promise) - began;
}
