/** Where a server listens, and the key that it takes. */
export interface Address {
  /** With any path prefix, and without a final slash. */
  url: string;
  key: string;
}
