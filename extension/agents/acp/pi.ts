import { WRAPPED_CALL } from '../../protocol/gate';

const FOLDER = '.agent-canvas';
const ENGINE = '../@earendil-works/pi-coding-agent/dist/cli.js';

export const PI_LAUNCHER = `${FOLDER}/acp.mjs`;

/** Pi never asks by itself. These make its adapter start it with an extension that asks before each tool that acts. */
export const piFiles = {
  [PI_LAUNCHER]: `import { join } from 'node:path';
process.env.PI_ACP_PI_COMMAND = join(import.meta.dirname, process.platform === 'win32' ? 'pi.cmd' : 'pi');
await import('../pi-acp/dist/index.js');
`,
  [`${FOLDER}/pi`]: `#!/bin/sh
here=$(dirname "$0")
exec node "$here/${ENGINE}" --extension "$here/ask.js" "$@"
`,
  [`${FOLDER}/pi.cmd`]: `@node "%~dp0${ENGINE}" --extension "%~dp0ask.js" %*\r\n`,
  [`${FOLDER}/ask.js`]: `const kinds = { bash: 'execute', edit: 'edit', write: 'edit' };

export default function (pi) {
  pi.on('tool_call', async ({ toolCallId, toolName, input }, { ui }) => {
    if (['read', 'grep', 'find', 'ls'].includes(toolName)) return;
    const content = (input.edits ?? []).map((edit) => ({ ...edit, type: 'diff', path: input.path }));
    const title = [toolName, input.path].join(' ').trim();
    const call = { toolCallId, title, kind: kinds[toolName], rawInput: input, content };
    if (!(await ui.confirm('${WRAPPED_CALL}', JSON.stringify(call)))) return { block: true, reason: 'The user denied this.' };
  });
}
`,
};
