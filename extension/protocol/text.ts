/** The form in which texts are compared, so that case, accents and width make no difference. */
export function folded(text: string): string {
  return text.normalize('NFKD').replaceAll(/\p{M}/gu, '').toLowerCase();
}

/** The start of a Markdown text, for a place that shows no formatting. */
export function gistOf(markdown: string): string {
  return markdown.slice(0, 1000).replaceAll(/^(#+ |```.*)|\*\*|`/gm, '');
}
