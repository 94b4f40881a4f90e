import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import { imageArchive } from './prepare/container-image';

const TYPE = 'application/vnd.oci.image';
const digestOf = (bytes: Buffer) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

/** A registry on loopback with one image, `other:1`, whose entrypoint prints a line and ends. */
export async function startRegistry() {
  const files = new Map<string, Buffer>();
  const blob = (kind: string, bytes: Buffer) => {
    files.set(`/v2/other/blobs/${digestOf(bytes)}`, bytes);
    return { mediaType: `${TYPE}.${kind}`, digest: digestOf(bytes), size: bytes.length };
  };
  const json = (value: object) => Buffer.from(JSON.stringify(value));
  // The padding makes it a layer that the engine does not have yet.
  const layer = Buffer.concat([readFileSync(imageArchive()), Buffer.alloc(512)]);
  const config = {
    os: 'linux',
    architecture: process.arch === 'x64' ? 'amd64' : process.arch,
    config: { Entrypoint: ['/bin/sh', '-c', 'echo I am something else'] },
    rootfs: { type: 'layers', diff_ids: [digestOf(layer)] },
  };
  const manifest = {
    schemaVersion: 2,
    config: blob('config.v1+json', json(config)),
    layers: [blob('layer.v1.tar+gzip', gzipSync(layer, { level: 0 }))],
  };
  files.set('/v2/', json({})).set('/v2/other/manifests/1', json(manifest));

  const server = createServer((request, response) => {
    const body = files.get(request.url!);
    response.writeHead(body ? 200 : 404, { 'Content-Type': `${TYPE}.manifest.v1+json` }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { host: `127.0.0.1:${(server.address() as AddressInfo).port}`, close: () => server.close() };
}
