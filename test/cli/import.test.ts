import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { firstDifference } from '../../lib/cli/import/sameness';
import { diffManifests } from '../../lib/rules/diff';
import { roundTrip, runProgram, typeErrors } from './support/program';
import { cli, folder, list } from './support/run';

const object = (kind, name, rest = {}, metadata = {}) => ({
  apiVersion: /^(Tidb|Backup|Restore|DM)/.test(kind) ? 'pingcap.com/v1alpha1' : 'v1',
  kind,
  metadata: { name, namespace: 'shop', ...metadata },
  ...rest,
});
const part = (image, more = {}) => ({ baseImage: `pingcap/${image}`, replicas: 3, config: '', ...more });
const cluster = (spec = {}, metadata = {}) =>
  object(
    'TidbCluster',
    'orders',
    {
      spec: {
        version: 'v8.5.5',
        pd: part('pd', { requests: { storage: '10Gi' } }),
        tikv: part('tikv', { requests: { cpu: 2, storage: '100Gi' } }),
        tidb: part('tidb', { service: { type: 'ClusterIP' } }),
        ...spec,
      },
    },
    metadata,
  );
const tikv = (more) => ({ tikv: part('tikv', { requests: { storage: '100Gi' }, ...more }) });
const monitor = (spec = {}, metadata = {}) =>
  object(
    'TidbMonitor',
    'orders',
    { spec: { clusters: [{ name: 'orders' }], prometheus: {}, reloader: {}, initializer: {}, ...spec } },
    metadata,
  );
const schedule = object('BackupSchedule', 'nightly', {
  spec: {
    schedule: '0 2 * * *',
    maxReservedTime: '336h',
    backupTemplate: { br: { cluster: 'orders' }, s3: { provider: 'aws', bucket: 'backups', secretName: 'keys' } },
  },
});
const LIVE = { uid: '1', resourceVersion: '7', generation: 2, creationTimestamp: '2026-01-01T00:00:00Z' };

const programs = {};

/** Imports objects, and holds the program to what every one must meet. */
function imported(objects, { kept = objects, ...options } = {}) {
  const warn = vi.spyOn(console, 'warn').mockClear();
  const result = roundTrip(objects, options);
  expect(diffManifests(kept, result.objects).changes).toEqual([]);
  expect(warn).not.toHaveBeenCalled();
  programs[`program${Object.keys(programs).length}`] = result.source;
  return result;
}

afterAll(() => expect(typeErrors(programs)).toEqual([]));

describe('the program', () => {
  test('uses typed props, leaves the rest to overrides, and adds no default', () => {
    const input = cluster({ schedulerName: 'mine', ...tikv({ config: '[log]\nlevel = "warn"\nratio = 1.0\n' }) });
    const { source, objects } = imported([input]);
    expect(source).toContain("new TidbCluster(shop, 'orders', {\n  defaults: 'none',\n  version: 'v8.5.5',");
    expect(source).toContain("config: { log: { level: 'warn', ratio: float(1) } }");
    expect(source).toContain("overrides: { schedulerName: 'mine' }");
    const config = '[log]\n  level = "warn"\n  ratio = 1.0\n';
    expect(objects.map(({ spec }) => spec)).toEqual([{ ...input.spec, tikv: { ...input.spec.tikv, config } }]);
  });

  test('refers to a cluster by its variable, wherever it is in the input', () => {
    const { source } = imported([schedule, monitor(), cluster()]);
    expect(source).toMatch(/new BackupSchedule\(shop, 'nightly', \{\n {2}cluster: orders,/);
    expect(source).toContain("retention: '14d'");
    expect(source).toMatch(/new TidbMonitor\(shop, 'orders-monitor', \{\s+name: 'orders',\s+clusters: \[orders\],/);
  });

  test('names a cluster that is not in the input with fromAttributes', () => {
    const { source } = imported([schedule]);
    expect(source).toMatch(/TODO: this cluster is not in the input.*\nconst orders = TidbCluster.fromAttributes\(/);
  });

  test('keeps charts out of a circle when two namespaces watch each other', () => {
    const watch = (namespace, other) => monitor({ clusters: [{ name: 'orders', namespace: other }] }, { namespace });
    const clusters = ['a', 'b'].map((namespace) => cluster({}, { namespace }));
    const { source } = imported([...clusters, watch('a', 'b'), watch('b', 'a')]);
    expect(source.match(/new TidbMonitor|fromAttributes/g)).toHaveLength(3);
  });

  test('names the variables of clusters that share a name after their namespaces', () => {
    const { source } = imported(['prod', 'staging'].map((namespace) => cluster({}, { namespace })));
    expect(source.match(/\w+(?= = new TidbCluster)/g)).toEqual(['prodOrders', 'stagingOrders']);
  });

  test("keeps the namespace of another project's kind that is named like a cluster-wide one", () => {
    const node = { ...object('Node', 'n', { spec: {} }), apiVersion: 'longhorn.io/v1beta2' };
    expect(imported([node]).objects).toEqual([node]);
  });

  test('applies a Namespace before what is in it', () => {
    const { objects } = imported([
      cluster({}, { namespace: 'a' }),
      object('Namespace', 'a', {}, { namespace: undefined }),
    ]);
    expect(objects.map(({ kind }) => kind)).toEqual(['Namespace', 'TidbCluster']);
  });

  test('keeps the comments of a config, and makes no certificate for a cluster with TLS', () => {
    const config = '# Tuned for the sale\n[log]\nlevel = "warn"\n';
    const { source, objects } = imported([cluster({ tlsCluster: { enabled: true }, ...tikv({ config }) })]);
    expect(source).toContain(`config: \`${config}\``);
    expect(source).toContain("'orders-tikv-cluster-secret'");
    expect(objects).toHaveLength(1);
  });

  test('takes the operator and the platform from flags', () => {
    const { source } = imported([cluster()], {
      operatorVersion: 'v1.6.1',
      platform: 'k3s',
      kubernetesVersion: '1.33.4',
    });
    expect(source).toContain("const platform = Platform.k3s({ kubernetesVersion: '1.33.4' });");
    expect(source).toContain(
      "TidbOperator.fromAttributes(operatorChart, 'existing-operator', { version: 'v1.6.1', platform })",
    );
    expect(source).toContain("'operator-recreates-discovery-service'");
  });

  test('includes a file of CRDs instead of spelling it out', () => {
    const crd = {
      ...object(
        'CustomResourceDefinition',
        'as.example.com',
        { spec: { group: 'example.com' } },
        { namespace: undefined },
      ),
      apiVersion: 'apiextensions.k8s.io/v1',
    };
    const file = join(folder({ 'crd.json': JSON.stringify(crd) }), 'crd.json');
    const { source, objects } = roundTrip([file]);
    expect(source).toContain('new Include(');
    expect(objects).toEqual([crd]);
  });
});

describe('falling back', () => {
  test.each([
    [
      'an image with a tag, which the prop refuses',
      tikv({ baseImage: 'pingcap/tikv:v8' }),
      /overrides:[^]*baseImage: 'pingcap\/tikv:v8'/,
    ],
    [
      'a variable that Kubernetes expands',
      tikv({ env: [{ name: 'A', value: '$(B)' }] }),
      /overrides:[^]*value: '\$\(B\)'/,
    ],
    ['an empty variable', tikv({ env: [{ name: 'A' }] }), /env: \{ A: '' \}/],
    ['an empty variable that says so', tikv({ env: [{ name: 'A', value: '' }] }), /new TidbCluster/],
    [
      'a config object that the operator keeps whole',
      tikv({ config: { rocksdb: { 'max-open-files': 256 } } }),
      /new TidbCluster/,
    ],
    [
      'a config object with a key that the operator drops',
      tikv({ config: { log: { level: 'warn' } } }),
      /would change spec.tikv.config[^]*new KubeTidbCluster/,
    ],
    [
      'a whole number that the operator makes a float',
      { pd: part('pd', { config: { schedule: { 'low-space-ratio': 1 } } }) },
      /new KubeTidbCluster/,
    ],
    ['a config that is no TOML', tikv({ config: '[log' }), /new KubeTidbCluster/],
    [
      'a field that the kind lacks',
      { replcas: 3 },
      /TODO: spec.replcas does not fit[^]*new ApiObject[^]*'unknown-field'/,
    ],
    ['a field of the wrong type', tikv({ replicas: '3' }), /new ApiObject[^]*'wrong-type'/],
  ])('%s', (_, spec, expected) => {
    expect(imported([cluster(spec)]).source).toMatch(expected);
  });

  test.each([
    [100, 'new k8s.KubeConfigMap('],
    [101, 'new ApiObject('],
  ])("for a ConfigMap of %i keys to %s, since cdk8s-plus's time grows with their square", (length, call) => {
    const data = Object.fromEntries(Array.from({ length }, (_, i) => [`key-${i}`, 'a']));
    expect(imported([object('ConfigMap', 'many', { data })]).source).toContain(call);
  });

  test('to a low-level class for metadata that no prop takes', () => {
    const { source } = imported([cluster({}, { finalizers: ['example.com/hold'] })]);
    expect(source).toMatch(/would change metadata.finalizers[^]*new KubeTidbCluster/);
  });

  test('to a JSON patch for what cdk8s cannot render', () => {
    const data = JSON.parse('{"__proto__": "a", "constructor": "b"}');
    const release = { ...object('Release', 'r', { spec: { values: { probe: null } } }), apiVersion: 'example.com/v1' };
    const { objects } = imported([object('ConfigMap', 'odd', { data }), release]);
    expect(Object.entries(objects[0].data)).toEqual(Object.entries(data));
    expect(objects[1].spec).toEqual({ values: { probe: null } });
  });

  test('is decided more strictly than diff', () => {
    const [stated, unstated] = [cluster({ pvReclaimPolicy: 'Retain' }), cluster()];
    expect(diffManifests([unstated], [stated]).changes).toEqual([]);
    expect(firstDifference(unstated, stated)).toEqual(['spec', 'pvReclaimPolicy']);
  });
});

describe('findings and next steps', () => {
  test('a finding becomes an acknowledgement, without which the program would not synthesize', () => {
    const { source, notes } = imported([cluster({ pd: part('pd') })]);
    expect(source).toMatch(/acknowledge\(\s*orders,\s+'storage-size-missing',\s+['"]TODO: /);
    expect(notes.join()).toContain('storage-size-missing');
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => undefined);
    onTestFinished(() => warn.mockRestore());
    expect(() => runProgram(source.replaceAll(/^acknowledge/gm, 'void '))).toThrow('storage-size-missing');
  });

  test("an acknowledgement of the input keeps its author's reason", () => {
    const annotations = { 'acknowledge.cdk8s-tidb/root-password-missing': 'Set by hand' };
    const { objects } = imported([cluster({}, { annotations })]);
    expect(objects[0].metadata.annotations).toMatchObject(annotations);
  });

  test('each safer default says what it restarts', () => {
    const { source } = imported([cluster({ configUpdateStrategy: 'RollingUpdate' })]);
    expect(source).toContain('// - No restart: `disruptionBudgets: true`');
    expect(source).toContain('// - No restart: `maxFailoverCount: 0` on pd, tikv, tidb');
    expect(source).toContain("// - Restarts tikv: `env: { GRPC_DNS_RESOLVER: 'native' }`");
    expect(imported([cluster({ startScriptVersion: 'v2' })]).source).not.toContain('`startScript');
    expect(source).toContain('// - Restarts pd, tikv, tidb: `startScript');
  });

  test('a step is worded for the way in which the object is stated', () => {
    const env = [{ name: 'POD', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } }];
    const { source } = imported([cluster(tikv({ env }))]);
    expect(source).toContain(
      "Restarts tikv: `{ name: 'GRPC_DNS_RESOLVER', value: 'native' }` in the `env` of `overrides`",
    );
    expect(source).not.toContain('`env: {');
    const lowLevel = imported([cluster({}, { finalizers: ['example.com/hold'] })]);
    expect(lowLevel.source).toContain('// TidbCluster shop/orders, once it is a TidbCluster construct:');
  });

  test.each([
    [{ app: 'web' }, true],
    [{ 'app.kubernetes.io/instance': 'other', 'app.kubernetes.io/component': 'pd' }, true],
    [{ 'app.kubernetes.io/instance': 'orders' }, false],
    [{ 'app.kubernetes.io/component': 'tikv' }, false],
  ])('beside a budget for %j, budgets are a next step: %s', (matchLabels, isStep) => {
    const spec = { maxUnavailable: 1, selector: { matchLabels } };
    const budget = { ...object('PodDisruptionBudget', 'b', { spec }), apiVersion: 'policy/v1' };
    expect(imported([cluster(), budget]).source.includes('`disruptionBudgets: true`')).toBe(isStep);
  });
});

describe('live objects', () => {
  test('lose what the server set, and those that others made are left out and named', () => {
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': '{"was":"applied"}', team: 'orders' };
    const live = {
      ...cluster({}, { ...LIVE, annotations, managedFields: [{ manager: 'kubectl' }] }),
      status: { phase: 'Normal' },
    };
    const ownerReferences = [{ kind: 'BackupSchedule', name: 'nightly', controller: true }];
    const others = [
      object('Backup', 'nightly-1', { spec: {} }, { ...LIVE, ownerReferences }),
      object(
        'PersistentVolumeClaim',
        'tikv-0',
        { spec: {} },
        { ...LIVE, labels: { 'app.kubernetes.io/managed-by': 'tidb-operator' } },
      ),
      object('ConfigMap', 'kube-root-ca.crt', {}, LIVE),
      object('ConfigMap', 'going', {}, { ...LIVE, deletionTimestamp: LIVE.creationTimestamp }),
    ];
    const { source, notes } = imported([live, ...others], { kept: [live] });
    expect(source).not.toMatch(/uid|resourceVersion|applied"|Normal|managedFields/);
    expect(source).toContain("annotations: { team: 'orders' }");
    expect(notes.slice(0, 4)).toEqual([
      'left out as made by a controller: Backup shop/nightly-1, PersistentVolumeClaim shop/tikv-0.',
      'left out as made by Kubernetes: ConfigMap shop/kube-root-ca.crt.',
      'left out as being deleted: ConfigMap shop/going.',
      'dropped status, last-applied annotations and the fields that the server set.',
    ]);
  });

  test("keep a node port, a claim's class and the stamps on a pod template", () => {
    const template = {
      metadata: { annotations: { 'kubectl.kubernetes.io/restartedAt': 'then' } },
      spec: { containers: [] },
    };
    const { objects } = imported([
      object(
        'Service',
        's',
        { spec: { type: 'NodePort', clusterIP: '10.0.0.9', ports: [{ port: 1, nodePort: 30001 }] } },
        LIVE,
      ),
      object('PersistentVolumeClaim', 'c', { spec: { storageClassName: 'fast', volumeName: 'pv-1' } }, LIVE),
      { ...object('Deployment', 'd', { spec: { template } }, LIVE), apiVersion: 'apps/v1' },
    ]);
    expect(objects.map(({ spec }) => spec)).toEqual([
      { type: 'NodePort', ports: [{ port: 1, nodePort: 30001 }] },
      { storageClassName: 'fast' },
      { template },
    ]);
  });
});

describe('secrets', () => {
  const SECRET = 'hunter2-Zq';
  const initializer = (initSql) =>
    object('TidbInitializer', 'init', { spec: { cluster: { name: 'orders' }, image: 'mysql', initSql } });
  const file = (text) => object('ConfigMap', 'files', { data: { file: text } });
  const sidecar = (container) =>
    cluster(tikv({ additionalContainers: [{ name: 'side', image: 'side', ...container }] }));

  test.each([
    ["Grafana's password", monitor({ grafana: { password: SECRET } })],
    ["Grafana's variables", monitor({ grafana: { envs: { GF_SECURITY_ADMIN_PASSWORD: SECRET } } })],
    ['a bearer token', monitor({ prometheus: { remoteWrite: [{ url: 'https://a', bearerToken: SECRET }] } })],
    [
      'a header',
      monitor({ prometheus: { remoteWrite: [{ url: 'https://a', headers: { Authorization: `Key ${SECRET}` } }] } }),
    ],
    ['a URL', monitor({ prometheus: { remoteWrite: [{ url: `https://me:${SECRET}@a/push` }] } })],
    ['a URL with a slash in its password', file(`mysql://root:a/${SECRET}@db:4000/`)],
    ['a query', file(`s3://bucket/a?secret-access-key=${SECRET}&region=x`)],
    ['a password that starts like a variable', file('password=$hunter2-Zq')],
    ['a DSN', file(`root:${SECRET}@tcp(db:4000)/`)],
    ['IDENTIFIED BY', initializer(`CREATE USER a IDENTIFIED BY 'it''s ${SECRET}';\nGRANT ALL ON *.* TO a;`)],
    ['IDENTIFIED WITH', initializer(`alter user a identified with 'mysql_native_password' by "${SECRET}";`)],
    ['SET PASSWORD', initializer(`SET PASSWORD FOR 'a'@'%' = PASSWORD('${SECRET}');`)],
    ['the env prop', cluster(tikv({ env: [{ name: 'AWS_SECRET_ACCESS_KEY', value: SECRET }] }))],
    ['a list of variables', sidecar({ env: [{ name: 'MYSQL_PWD', value: `$$${SECRET} x` }] })],
    [
      'a *_SECRET beside the name of a Secret',
      sidecar({ env: [{ name: 'LOGIN_SECRET', value: SECRET }], envFrom: [{ secretRef: { name: 'login' } }] }),
    ],
    ['a password in braces', file(`mysql://{user}:{${SECRET}}@db:4000/`)],
    ["a storage key that is not the monitor's prop", file(`objectStorageKey: ${SECRET}`)],
    ['the last of many keys in one word', file(`{"token":{"token":{"password":"${SECRET}"}}}`)],
    ['a flag', sidecar({ args: [`--password=${SECRET}`, '--token', SECRET] })],
    ["mysql's -p", sidecar({ command: ['sh', '-c', `mysql -h db -p${SECRET} -e 'select 1'`] })],
    ["mysql's -p as a word of its own", sidecar({ command: ['mysql', '-uroot', `-p${SECRET}`] })],
    ['TOML', cluster({ pump: { replicas: 1, config: `[to]\npassword = "${SECRET}"\n` } })],
    ['a config object', cluster({ pump: { replicas: 1, config: { to: { password: SECRET } } } })],
    ['YAML in a ConfigMap', file(`from:\n  password: two ${SECRET}\n  user: root\n`)],
    ['JSON in an annotation', cluster({}, { annotations: { 'example.com/check': `{"password": "${SECRET}"}` } })],
    ["BR's encryption key", sidecar({ args: [`--crypter.key=${SECRET}`] })],
    ["Azure's key", cluster(tikv({ env: [{ name: 'AZURE_STORAGE_KEY', value: SECRET }] }))],
    ['a name in camel case', file(`dbPass: ${SECRET}`)],
    ["curl's -u", file(`curl -sS -u admin:${SECRET} http://grafana`)],
    ['XML', file(`<user><password>${SECRET}</password></user>`)],
    ["a registry's login", file(`{"auths":{"r":{"auth":"${SECRET}"}}}`)],
    ['a Secret as text', file(`kind: Secret\nstringData:\n  root: ${SECRET}\n`)],
    [
      'a Secret inside another kind',
      {
        ...object('Bundle', 'b', { spec: { objects: [object('Secret', 's', { stringData: { root: SECRET } })] } }),
        apiVersion: 'example.com/v1',
      },
    ],
    ['a private key', file(`-----BEGIN RSA PRIVATE KEY-----\n${SECRET}\n-----END RSA PRIVATE KEY-----\n`)],
  ])('%s is read from the environment', (_, input) => {
    const { source, notes, env } = imported([input]);
    expect(source + notes.join()).not.toContain('hunter2');
    expect(Object.values(env).join()).toContain(SECRET);
    expect(() => runProgram(source)).toThrow(`Set ${Object.keys(env)[0]} to the value that is deployed.`);
  });

  test('names of Secrets, paths, settings and the factory password are no secrets', () => {
    const config = '[security]\nsession-token-signing-key = "/tls/tls.key"\n\n[instance]\ntoken-limit = 9\n';
    const env = [
      { name: 'PASSWORD_FILE', value: 'a' },
      { name: 'GOOGLE_APPLICATION_CREDENTIALS', value: '/etc/gcp/key.json' },
      { name: 'DB_PASSWORD', value: '$(OTHER)' },
      { name: 'IMAGE', value: 'oci://registry:5000/tidb@sha256:ab' },
    ];
    const grafana = { password: 'admin', passwordSecret: { name: 'grafana', key: 'password' } };
    expect(imported([cluster(tikv({ config, env })), monitor({ grafana })]).variables).toEqual([]);
  });

  const secret = object('Secret', 'keys', { data: { a: btoa(SECRET) }, stringData: { b: SECRET } });

  test('a Secret is left out, with a warning about pruning', () => {
    const { source, notes } = imported([cluster(), secret], { kept: [cluster()] });
    expect(source).toContain('// - Secrets, which must go on existing: Secret shop/keys.');
    expect(notes.join()).toContain('a deployer that prunes would delete those Secrets');
  });

  test('--secrets env keeps a Secret, and none of its values', async () => {
    const { status, stdout, stderr } = await cli(['import', '-', '--secrets', 'env'], { stdin: list(secret) });
    expect(status).toBe(0);
    expect(stdout + stderr).not.toMatch(new RegExp(`${SECRET}|${btoa(SECRET)}`));
    expect(imported([secret], { keepsSecrets: true }).env).toEqual({ KEYS_A: btoa(SECRET), KEYS_B: SECRET });
  });

  test("nor a value that is no text, nor a deployer's copy of the Secret", () => {
    const annotations = { 'objectset.rio.cattle.io/applied': 'H4sIpacked', team: 'orders' };
    const odd = object('Secret', 'keys', { stringData: { pin: 99887766 } }, { annotations });
    const { source } = imported([odd], { keepsSecrets: true });
    expect(source).not.toMatch(/99887766|H4sIpacked/);
    expect(source).toContain("team: 'orders'");
  });
});

describe('the command', () => {
  test('prints the program alone on standard output', async () => {
    const { status, stdout, stderr } = await cli(['import', '-', '-n', 'sales'], {
      stdin: list(cluster({}, { namespace: undefined })),
    });
    expect(status).toBe(0);
    expect(stdout).toContain("new Chart(app, 'sales', { namespace: 'sales' })");
    expect(stderr).toContain('note: imported 1 object,');
  });

  test('takes equal copies of an object as one', () => {
    expect(imported([cluster(), cluster()]).objects).toHaveLength(1);
  });

  test.each([
    [
      'two versions of an object',
      list(cluster(), cluster({ version: 'v7.5.0' })),
      /TidbCluster shop\/orders is in both <stdin>:5 and <stdin>:\d+/,
    ],
    ['an object with no name', list(cluster({}, { name: undefined })), /metadata.name .* is missing/],
    ['a label that is no text', list(cluster({}, { labels: { v: 1 } })), /metadata.labels.v .* is not text/],
    [
      'a number that would be rounded',
      'apiVersion: a/v1\nkind: A\nmetadata: {name: a}\nspec:\n  ts: 400036290571534337\n',
      /<stdin>:5: spec.ts of A a is a number too large/,
    ],
    ['only Secrets', list(object('Secret', 'keys')), /There is nothing to import/],
  ])('refuses %s, and prints no program', async (_, stdin, message) => {
    expect(await cli(['import', '-'], { stdin })).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });
});

test('diff takes roles that allow the same as equal, and no others', () => {
  const role = (...rules) => ({ ...object('Role', 'r', { rules }), apiVersion: 'rbac.authorization.k8s.io/v1' });
  const rule = (resources, verbs, more = {}) => ({ apiGroups: [''], resources, verbs, ...more });
  const changes = (...rules) =>
    diffManifests([role(rule(['pods', 'services'], ['get', 'list']))], [role(...rules)]).changes;
  expect(changes(rule(['services'], ['list', 'get']), rule(['pods'], ['get', 'list']))).toEqual([]);
  expect(changes(rule(['services'], ['list', 'get']), rule(['pods'], ['get']))).not.toEqual([]);
  expect(changes(rule(['pods', 'services'], ['get', 'list'], { resourceNames: ['a'] }))).not.toEqual([]);
});
