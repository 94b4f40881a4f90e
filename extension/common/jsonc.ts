import * as l10n from '@vscode/l10n';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import * as v from 'valibot';
import { CanvasError } from './errors';

/** Reads JSON as people write it, with comments, trailing commas or a BOM. An error names the file and the place. */
export function readJsonc<T>(file: string, bytes: Uint8Array, schema: v.GenericSchema<unknown, T>): T {
  const text = new TextDecoder().decode(bytes);
  if (text.includes('\0')) throw new CanvasError('bad-file', l10n.t('{0} is not UTF-8. Save it as UTF-8.', file));
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    const message = l10n.t('{0} is not valid JSON at line {1}: {2}', file, line, printParseErrorCode(error.error));
    throw new CanvasError('bad-file', message);
  }
  const result = v.safeParse(schema, value ?? {});
  if (result.success) return result.output;
  const [issue] = result.issues;
  // The received value is left out, since it may be a credential.
  const wanted = issue.kind === 'schema' ? l10n.t('expected {0}', issue.expected ?? '') : issue.message;
  throw new CanvasError('bad-file', l10n.t('{0} has a mistake at "{1}": {2}', file, v.getDotPath(issue) ?? '', wanted));
}
