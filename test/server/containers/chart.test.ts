import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import defaults from '../../../config/defaults.json';
import { automationEnvironment } from '../../../extension/backends/server/settings';
import { runPath } from '../../support/scratch';

function render(...values: string[]) {
  const chart = join(runPath('ROOT'), 'config', 'helm', 'agent-canvas');
  const args = ['template', 'agent-canvas', chart, '--namespace=agents', ...values.map((value) => `--set=${value}`)];
  const text = execFileSync('helm', args, { encoding: 'utf8', stdio: 'pipe' });
  const objects = Object.fromEntries(
    parseAllDocuments(text).map((document) => [document.get('kind'), document.toJS()]),
  );
  return { objects, pod: objects.StatefulSet.spec.template.spec };
}

describe('the Helm chart', () => {
  it('runs the pinned server on a volume, with keys from a Secret and no rights in the cluster', () => {
    const { objects, pod } = render();
    assert.deepEqual(Object.keys(objects).sort(), ['Service', 'StatefulSet']);
    assert.deepEqual(
      pod.containers.map(({ image }) => image),
      [defaults.container.image],
    );
    assert.ok(defaults.container.image.includes(`:${defaults.server.version}-`));
    assert.equal(pod.automountServiceAccountToken, false);
    const key = pod.containers[0].env.find(({ name }) => name === 'OH_SESSION_API_KEYS_0');
    assert.deepEqual(key.valueFrom, { secretKeyRef: { name: 'agent-canvas', key: 'key' } });
    assert.equal(
      objects.StatefulSet.spec.volumeClaimTemplates[0].metadata.name,
      pod.containers[0].volumeMounts[0].name,
    );
  });

  it('grants a role on request, in its own namespace alone', () => {
    const { objects, pod } = render('rbac.role=view');
    assert.deepEqual(Object.keys(objects).sort(), ['RoleBinding', 'Service', 'ServiceAccount', 'StatefulSet']);
    assert.deepEqual([objects.RoleBinding.metadata.namespace, objects.RoleBinding.roleRef.name], ['agents', 'view']);
    assert.equal(pod.serviceAccountName, objects.RoleBinding.subjects[0].name);
  });

  it('gives the automation service every setting that the extension gives its own', () => {
    const { objects, pod } = render('automation.image=example.invalid/automation');
    const address = { url: '', key: '' };
    const ours = automationEnvironment({
      folder: '',
      database: '',
      runs: '',
      storeKey: '',
      server: address,
      own: address,
    });
    const given = pod.containers[1].env.map(({ name }) => name);
    assert.deepEqual(
      Object.keys(ours).filter((name) => !given.includes(name) && !/LOG_LEVEL|BANNER/.test(name)),
      [],
    );
    assert.deepEqual(
      objects.Service.spec.ports.map(({ port }) => port),
      [8000, 8001],
    );
  });

  it('is refused without a Secret', () => {
    assert.throws(() => render('secretName='), /secretName must name the Secret/);
  });
});
