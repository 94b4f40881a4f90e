/** The form in which texts are compared, so that case, accents and width make no difference. */
export function folded(text: string): string {
  return text.normalize('NFKD').replaceAll(/\p{M}/gu, '').toLowerCase();
}
