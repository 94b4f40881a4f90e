const { connect } = require('node:net');
const { createInterface } = require('node:readline');
const { runInThisContext } = require('node:vm');
const vscode = require('vscode');

async function answer({ id, source, argument }, context) {
  try {
    const api = await vscode.extensions.getExtension('agent-canvas.agent-canvas').activate();
    const logs = vscode.Uri.joinPath(context.logUri, '..').fsPath;
    return JSON.stringify({ id, value: await runInThisContext(`(${source})`)({ vscode, api, logs }, argument) });
  } catch (error) {
    return JSON.stringify({ id, error: { message: error.message, code: error.code, stack: error.stack } });
  }
}

/** Dials the test that opened this window, and runs the functions that it sends, one to a line. Ends when it hangs up. */
exports.activate = (context) => {
  const socket = connect(process.env.AGENT_CANVAS_TEST_DRIVER);
  socket.on('end', () => process.kill(process.pid));
  createInterface(socket)
    .on('line', async (line) => socket.write(`${await answer(JSON.parse(line), context)}\n`))
    .on('error', () => socket.destroy());
};
