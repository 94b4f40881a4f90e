import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { DemoInMemoryAuthProvider } from '@modelcontextprotocol/sdk/examples/server/demoInMemoryOAuthProvider.js';
import { requireBearerAuth } from '@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js';
import { mcpAuthRouter } from '@modelcontextprotocol/sdk/server/auth/router.js';
import { createMcpExpressApp } from '@modelcontextprotocol/sdk/server/express.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createServer } from '@modelcontextprotocol/server-everything/dist/server/index.js';

/** The reference MCP server from npm, over stdio. */
export const everything = {
  command: process.execPath,
  args: [require.resolve('@modelcontextprotocol/server-everything/dist/index.js'), 'stdio'],
};

/**
 * The same server on loopback. `/mcp` and `/sse` want `token` as a bearer token. `/oauth` wants a sign-in with the SDK's
 * sample provider, which agrees at once.
 */
export async function remoteMcp() {
  const app = createMcpExpressApp();
  const listener = app.listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const url = `http://127.0.0.1:${listener.address().port}`;
  const token = `dummy-${randomUUID()}`;
  const headers = [];
  const streams = new Map();

  async function connect(transport, response) {
    const { server, cleanup } = createServer();
    response.on('close', () => cleanup(transport.sessionId));
    await server.connect(transport);
    return transport;
  }
  async function answer(request, response) {
    const transport = await connect(new StreamableHTTPServerTransport({ sessionIdGenerator: undefined }), response);
    await transport.handleRequest(request, response, request.body);
  }
  function requireToken(request, response, next) {
    headers.push(request.headers);
    if (request.headers.authorization === `Bearer ${token}`) next();
    else response.status(401).end();
  }

  const provider = new DemoInMemoryAuthProvider();
  const signInPages = [];
  app.get('/authorize', (request, _response, next) => {
    signInPages.push(url + request.originalUrl);
    next();
  });
  app.use(mcpAuthRouter({ provider, issuerUrl: new URL(url), resourceServerUrl: new URL(`${url}/oauth`) }));
  app.post('/oauth', requireBearerAuth({ verifier: provider }), answer);
  app.post('/mcp', requireToken, answer);
  app.get('/sse', requireToken, (_request, response) => {
    const transport = new SSEServerTransport('/message', response);
    streams.set(transport.sessionId, transport);
    return connect(transport, response);
  });
  app.post('/message', requireToken, (request, response) =>
    streams.get(request.query.sessionId).handlePostMessage(request, response, request.body),
  );
  return { url, token, headers, signInPages, close: () => listener.close().closeAllConnections() };
}
