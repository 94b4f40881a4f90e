type CleanUp = (failedTest: string) => unknown;

/** What helpers do at each moment, latest first: after a failed test, a top-level `describe`, and the whole run. */
export const cleanUps = { failure: new Set<CleanUp>(), suite: new Set<CleanUp>(), run: new Set<CleanUp>() };

/** Something that all tests of a run share: made when first asked for, and ended with the run. */
export function shared<T>(make: () => Promise<T>, end?: (made: T) => unknown): () => Promise<T> {
  let making: Promise<T> | undefined;
  return () =>
    (making ??= make().then((made) => {
      cleanUps.run.add(() => end?.(made));
      return made;
    }));
}
