/** A name as it is kept, however it was typed. */
export const tidyName = (name: string) => name.normalize().trim().replaceAll(/\s+/g, ' ');

export const sameName = (one: string, other: string) => tidyName(one).toLowerCase() === tidyName(other).toLowerCase();
