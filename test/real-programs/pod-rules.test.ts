import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { checkManifests } from '../../lib/rules/engine';
import { cluster, monitor, object } from '../rules/support/fixtures';
import { type Json, KUBERNETES_VERSIONS, startControlPlane } from './harness';

const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
const container = (patch = {}) => ({ name: 'agent', image: 'agent:1', ...patch });
const node = (expression) => ({
  affinity: {
    nodeAffinity: { [REQUIRED]: { nodeSelectorTerms: [{ matchExpressions: [{ key: 'a', ...expression }] }] } },
  },
});
const preference = (weight, topologyKey = 'zone') => ({
  affinity: {
    podAntiAffinity: {
      preferredDuringSchedulingIgnoredDuringExecution: [{ weight, podAffinityTerm: { topologyKey } }],
    },
  },
});

/** Fields that the operator copies into a pod as they are, right and wrong. */
const SETTINGS = [
  ...['In', 'in', 'Exists', 'Gt'].flatMap((operator) => [node({ operator }), node({ operator, values: ['1'] })]),
  node({ key: 'a b', operator: 'Exists' }),
  ...[0, 1, 100, 101].map((weight) => preference(weight)),
  preference(1, 'zone=a'),
  ...[
    {},
    { operator: 'Exists' },
    { key: 'a' },
    { key: 'a=b' },
    { key: 'a', operator: 'exists' },
    { key: 'a', effect: 'noSchedule' },
    { key: 'a', operator: 'Exists', value: 'b' },
    { key: 'a', tolerationSeconds: 0 },
    { key: 'a', effect: 'NoExecute', tolerationSeconds: 1 },
  ].map((toleration) => ({ tolerations: [toleration] })),
  ...['mem', 'CPU', 'memory', 'ephemeral-storage', 'example.com/gpu'].map((name) => ({ limits: { [name]: '1' } })),
  ...[
    [container()],
    [container(), container()],
    [container({ name: 'a_b' })],
    [container({ name: 'tidb' })],
    [container({ imagePullPolicy: 'always' })],
    [container({ volumeMounts: [{ name: 'logs', mountPath: '/in' }] })],
    ...[15, 16].map((length) => [container({ ports: [{ name: 'p'.repeat(length), containerPort: 1 }] })]),
  ].map((initContainers) => ({ initContainers })),
  ...['1', '2'].map((cpu) => ({ requests: { cpu }, limits: { cpu: '1000m' } })),
  ...['labels', 'annotations', 'nodeSelector'].flatMap((field) =>
    [
      { 'a.b/C_d': '' },
      { 'A.b/c': 'd' },
      { 'a/b/c': 'd' },
      { a: 'b c' },
      { a: 'b'.repeat(63) },
      { a: 'b'.repeat(64) },
    ].map((map) => ({ [field]: map })),
  ),
  ...['a.b', 'A'].flatMap((name) => [{ priorityClassName: name }, { serviceAccount: name }]),
  ...['a_B.c', 'a/b'].map((key) => ({ env: [{ name: 'A', valueFrom: { secretKeyRef: { name: 'a', key } } }] })),
  ...['logs', 'a.b', 'config'].map((name) => ({ additionalVolumes: [{ name, emptyDir: {} }] })),
];

const extra = (port) => ({ additionalPorts: [{ name: 'more', port: 80, ...port }] });

/** Values of `tidb.service`. */
const SERVICES = [
  ...['ClusterIP', 'NodePort', 'LoadBalancer'].flatMap((type) =>
    [
      { externalTrafficPolicy: 'Cluster' },
      { mysqlNodePort: 30400 },
      { statusNodePort: 30401 },
      { clusterIP: 'None' },
      extra({ nodePort: 30402 }),
    ].map((fields) => ({ type, ...fields })),
  ),
  { type: 'ExternalName' },
  ...['', 'none', '10.0.0.0/24'].map((clusterIP) => ({ clusterIP })),
  ...['4000', 'a_b', 'status', 'p'.repeat(63), 'p'.repeat(64)].map((portName) => ({ portName })),
  { port: 10080 },
  { port: 10080, portName: 'status', statusNodePort: 30401, exposeStatus: false },
  ...[{}, { name: undefined }, { name: 'A' }, { name: 'status' }, { port: 4000 }, { port: 4000, protocol: 'UDP' }].map(
    extra,
  ),
];

const HOSTS = ['', 'a', '*.a.b', '1.2.3', '*', 'a.*.b', 'A.b', 'a_b', 'a.b.', 'a..b', 'a-.b', 'a:80', '192.0.2.1'];

const podOf = ({ labels, annotations, env, requests, limits, additionalVolumes = [], ...rest }: Json) => {
  const containers = [container({ name: 'tidb', env, resources: { requests, limits } })];
  const spec = { ...rest, containers, volumes: [{ name: 'config', emptyDir: {} }, ...additionalVolumes] };
  return object('v1', 'Pod', 'trial', { spec }, { labels, annotations });
};

/** As the operator makes it. */
const serviceOf = ({
  port = 4000,
  portName = 'mysql-client',
  mysqlNodePort,
  statusNodePort,
  exposeStatus = true,
  additionalPorts = [],
  ...rest
}: Json) => {
  const status = exposeStatus ? [{ name: 'status', port: 10080, nodePort: statusNodePort }] : [];
  const ports = [{ name: portName, port, nodePort: mysqlNodePort }, ...additionalPorts, ...status];
  return object('v1', 'Service', 'trial', { spec: { ...rest, ports } });
};

/** A value, the resource that has it, and the object to which the operator copies it. */
const TRIALS = [
  ...SETTINGS.map((tidb) => [tidb, cluster({ tidb }), podOf(tidb)]),
  ...SERVICES.map((service) => [service, cluster({ tidb: { service } }), serviceOf(service)]),
  ...HOSTS.map((host) => [
    { host },
    monitor({ prometheus: { ingress: { hosts: [host] } } }),
    object('networking.k8s.io/v1', 'Ingress', 'trial', { spec: { rules: [{ host }] } }),
  ]),
];

const RULES = /^(kubernetes-refuses-value|pod-name-clash|mount-without-volume|service-refused|monitor-invalid)$/;
const hasError = (resource) =>
  checkManifests([resource]).some(({ finding }) => finding.severity === 'error' && RULES.test(finding.rule));

describe.each(KUBERNETES_VERSIONS)('Kubernetes %s', (version) => {
  let plane;
  beforeAll(async () => {
    plane = await startControlPlane({ version });
    await plane.createNamespace('shop');
    for (const name of ['default', 'a.b']) await plane.createOk(object('v1', 'ServiceAccount', name));
    await plane.createOk({ apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name: 'a.b' } });
  });
  afterAll(() => plane?.stop());

  test.each(TRIALS)('agrees with the rules on %j', async (_, resource, made) => {
    const { status, body } = await plane.create(made, { dryRun: true });
    // Admission comes before validation, and finds no account or class of a name that none can have.
    expect(hasError(resource) ? [403, 422] : [201], body.message).toContain(status);
  });

  test.each([
    ['matchLabelKeys', 'In'],
    ['mismatchLabelKeys', 'NotIn'],
  ])('narrows a selector by %s from 1.31, and drops the field before', async (field, operator) => {
    const term = { topologyKey: 'zone', labelSelector: {}, [field]: ['a'] };
    const pod = podOf({ labels: { a: 'b' }, affinity: { podAntiAffinity: { [REQUIRED]: [term] } } });
    const [{ labelSelector }] = (await plane.createOk(pod, { dryRun: true })).spec.affinity.podAntiAffinity[REQUIRED];
    expect(labelSelector).toEqual(
      version < '1.31' ? {} : { matchExpressions: [{ key: 'a', operator, values: ['b'] }] },
    );
  });
});
