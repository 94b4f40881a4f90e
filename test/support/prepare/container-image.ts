import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import which from 'which';
import { runPath } from '../scratch';

const PROGRAMS = `bash sh env git tmux tar gzip ps grep sed awk find xargs cat chmod cp cut date dirname basename echo head id kill ln ls
mkdir mktemp mv printenv printf pwd readlink rm rmdir sleep sort stat stty tail tee test touch tr true tty uname wc base64 which`;
/** What Python's extension modules and the agents' binaries load. */
const LIBRARIES = [
  'libdl.so.2',
  'libpthread.so.0',
  'librt.so.1',
  'libutil.so.1',
  'libm.so.6',
  'libgcc_s.so.1',
  'libstdc++.so.6',
];
const FOLDERS = ['/usr/lib/git-core', '/usr/lib/terminfo', '/usr/lib/locale/C.utf8'];

export const imageArchive = () => join(runPath('CACHE'), 'container-root-1.tar');

/** Packs a small root file system out of this machine's programs, so that the tests of containers pull nothing. */
export default async function packRoot() {
  if (process.platform !== 'linux' || existsSync(imageArchive())) return;
  const root = mkdtempSync(`${imageArchive()}-`);
  const copy = (from: string, to = from) => cpSync(realpathSync(from), join(root, to));
  for (const folder of ['usr/bin', 'usr/lib', 'usr/lib64', 'etc', 'tmp'])
    mkdirSync(join(root, folder), { recursive: true });
  for (const folder of ['bin', 'lib', 'lib64']) symlinkSync(`usr/${folder}`, join(root, folder));
  writeFileSync(join(root, 'etc/passwd'), 'root:x:0:0::/:/bin/sh\n');
  writeFileSync(join(root, 'etc/group'), 'root:x:0:\n');

  const programs = PROGRAMS.split(/\s+/).map((name) => [name, which.sync(name, { path: '/usr/bin:/bin' })]);
  for (const [name, path] of programs) copy(path, `/usr/bin/${name}`);
  const linked = execFileSync('sh', ['-c', 'ldd "$@" 2> /dev/null; true', 'sh', ...programs.map(([, path]) => path)]);
  const libraries = new Set(String(linked).match(/\/\S+(?= \(0x)/g));
  const system = dirname([...libraries].find((path) => path.endsWith('/libc.so.6'))!);
  for (const path of [...libraries, ...LIBRARIES.map((name) => join(system, name))]) copy(path);
  for (const folder of FOLDERS.filter(existsSync))
    cpSync(folder, join(root, folder), { recursive: true, verbatimSymlinks: true });

  execFileSync('sh', ['-ec', 'chmod 755 .; chmod 1777 tmp; tar -cf "$PWD.tar" .'], { cwd: root });
  renameSync(`${root}.tar`, imageArchive());
  rmSync(root, { recursive: true });
}
