export interface Disposable {
  dispose(): unknown;
}

/** Owns things that end together. They are disposed in reverse order, once. */
export class Lifetime implements Disposable {
  private readonly owned: Disposable[];

  constructor(...owned: Disposable[]) {
    this.owned = owned;
  }

  add<T extends Disposable>(disposable: T): T {
    this.owned.push(disposable);
    return disposable;
  }

  dispose(): void {
    for (const disposable of this.owned.splice(0).reverse()) disposable.dispose();
  }
}
