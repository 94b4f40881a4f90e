import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { brotliCompressSync, constants } from 'node:zlib';
import { AUTOMATION_CATALOG } from '@openhands/extensions/automations';
import { INTEGRATION_CATALOG } from '@openhands/extensions/integrations';
import { DEFAULT_ENABLED_SKILL_NAMES, SKILLS_CATALOG } from '@openhands/extensions/skills';

const root = dirname(fileURLToPath(import.meta.resolve('@openhands/extensions')));
const readJson = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));

/** It needs a PDF, and only text is packed. */
const LEFT_OUT = ['theme-factory'];
/** They tell the agent of addresses and keys that only the browser product gives it. */
const NOT_STANDARD = ['agent-canvas-environment', 'openhands-automation', 'software-factory'];
/** Copies of a manifest, for other hosts. */
const OTHER_HOSTS = /^\.(claude|codex)-plugin\//;

function filesOf(folder) {
  return readdirSync(join(root, folder), { recursive: true })
    .map((path) => ({ path: path.replaceAll(sep, '/'), stat: statSync(join(root, folder, path)) }))
    .filter(({ path, stat }) => stat.isFile() && !OTHER_HOSTS.test(path))
    .map(({ path, stat }) => ({
      path,
      text: readFileSync(join(root, folder, path), 'utf8'),
      executable: Boolean(stat.mode & 0o100),
    }));
}

/** Packs the parts of @openhands/extensions that are used. `extension/customization/catalogue.ts` reads them. */
export function packCatalogue(folder) {
  const skills = SKILLS_CATALOG.filter(({ name }) => !LEFT_OUT.includes(name)).map(
    ({ name, description, triggers }) => ({
      name,
      description,
      triggers,
      standard: DEFAULT_ENABLED_SKILL_NAMES.includes(name) && !NOT_STANDARD.includes(name),
    }),
  );
  const plugins = readdirSync(join(root, 'marketplaces'))
    .flatMap((file) => readJson(`marketplaces/${file}`).plugins)
    .filter(({ name, source }) => source === `./plugins/${name}`)
    .map(({ name, description }) => ({ name, description }));
  const folders = [...skills.map(({ name }) => `skills/${name}`), ...plugins.map(({ name }) => `plugins/${name}`)];
  const parts = {
    index: {
      version: readJson('package.json').version,
      skills,
      plugins,
      integrations: INTEGRATION_CATALOG,
      automations: AUTOMATION_CATALOG,
    },
    files: Object.fromEntries(folders.map((path) => [path, filesOf(path)])),
  };
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 23 };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'LICENSE'), readFileSync(join(root, 'LICENSE')));
  for (const [name, part] of Object.entries(parts)) {
    writeFileSync(join(folder, `${name}.json.br`), brotliCompressSync(JSON.stringify(part), { params }));
  }
}
