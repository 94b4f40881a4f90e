/** A typed amount, or NaN. "1,500" could be either of two, so a comma is a decimal mark only before one or two digits. */
export function amountOf(text: string): number {
  return Number(/^\$?\s*(\d+(?:\.\d+|,\d\d?)?|\.\d+)$/.exec(text.trim())?.[1]?.replace(',', '.'));
}
