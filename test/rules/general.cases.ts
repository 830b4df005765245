import { keepMarkers } from '../../lib/core/deployers';
import { makeToken } from '../../lib/core/tokens';
import type { RuleCases } from './support/cases';
import {
  backup,
  BR,
  cluster,
  dashboard,
  dm,
  initializer,
  monitor,
  object,
  profiler,
  restore,
  S3,
  schedule,
  tiflash,
} from './support/fixtures';

const map = (data, metadata?) => object('v1', 'ConfigMap', 'settings', { data }, metadata);
const service = (name, ports, type = 'NodePort') => object('v1', 'Service', name, { spec: { type, ports } });
const published = (fields, metadata?) => cluster({ tidb: { service: { type: 'NodePort', ...fields } } }, metadata);

/** Each kind, and the longest name that it can have. */
const LONGEST = [
  ['PD alone', cluster, { tikv: undefined, tidb: undefined }, 49],
  ['TiKV', cluster, {}, 47],
  ['TiFlash', cluster, { tiflash: tiflash() }, 44],
  ['the scheduling service', cluster, { pdms: [{ name: 'scheduling', replicas: 1 }] }, 41],
  ['DM', dm, {}, 42],
  ['a monitor', monitor, {}, 44],
  ['a sharded monitor', monitor, { shards: 2 }, 36],
  ['a dashboard', dashboard, {}, 37],
  ['NG monitoring', profiler, {}, 38],
  ['a backup', backup, {}, 56],
  ['a log backup', backup, { backupMode: 'log' }, 43],
  ['a restore', restore, {}, 55],
  ['a schedule', schedule, {}, 36],
  ['a schedule with compaction', schedule, { compactBackupTemplate: { br: BR, s3: S3 } }, 35],
] as const;
const named = (extra, more = {}) =>
  Object.fromEntries(
    LONGEST.map(([label, make, spec, most]) => [
      `${most + extra} characters with ${label}`,
      { objects: make(spec, { name: 'a'.repeat(most + extra) }), ...more },
    ]),
  );

const job = (container) =>
  object('batch/v1', 'Job', 'once', { spec: { template: { spec: { containers: [{ name: 'a', ...container }] } } } });
const volume = (name) => ({ name, storageSize: '1Gi' });

const namespace = (name, annotations?) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, annotations } });

export default {
  'namespace-not-kept': {
    fails: {
      'it holds a kept object': {
        objects: [namespace('shop'), map({}, { namespace: 'shop', annotations: keepMarkers('protect') })],
        path: 'metadata.annotations',
        says: 'would delete the kept ConfigMap',
      },
    },
    passes: {
      'it is marked for one deployer': {
        objects: [
          namespace('shop', { 'helm.sh/resource-policy': 'keep' }),
          map({}, { namespace: 'shop', annotations: keepMarkers('protect') }),
        ],
      },
      'the kept object is elsewhere': {
        objects: [namespace('other'), map({}, { namespace: 'shop', annotations: keepMarkers('protect') })],
      },
    },
  },
  'kubernetes-refuses-value': {
    fails: {
      "an object's namespace": { objects: map({}, { namespace: 'Shop_EU' }), path: 'metadata.namespace' },
      "a Namespace's name": { objects: namespace('shop.eu'), path: 'metadata.name' },
      "an object's own labels and annotations": {
        objects: map({}, { labels: { team: 'a b', 'a/b/c': 'x', long: 'a'.repeat(64) }, annotations: { 'a b': '' } }),
        path: [
          'metadata.labels.team',
          'metadata.labels["a/b/c"]',
          'metadata.labels.long',
          'metadata.annotations["a b"]',
        ],
      },
      'what the operator copies into pods and claims': {
        objects: cluster({
          version: 'v8.5.5 ',
          nodeSelector: { disk: 'fast ssd' },
          tolerations: [
            { key: 'a', effect: 'NoSchedul' },
            { operator: 'Exists', value: 'x' },
          ],
          tikv: { labels: { owner: 'a@b.example' }, storageClassName: 'Fast' },
        }),
        path: [
          'spec.version',
          'spec.tikv.labels.owner',
          'spec.tikv.storageClassName',
          'spec.nodeSelector.disk',
          'spec.tolerations[0].effect',
          'spec.tolerations[1].value',
        ],
      },
      'volumes of one name, or too long a name': {
        objects: cluster({ tikv: { storageVolumes: [volume('a'.repeat(59))] } }),
        path: 'spec.tikv.storageVolumes[0].name',
      },
      'two volumes that become one claim': {
        objects: cluster({ tikv: { storageVolumes: [volume('wal'), volume('wal')] } }),
        path: 'spec.tikv.storageVolumes[1].name',
        severity: 'warning',
      },
      'a limit below the request': {
        objects: job({ resources: { requests: { memory: '2Gi' }, limits: { memory: '1Gi' } } }),
        path: 'spec.template.spec.containers[0].resources.limits.memory',
        says: 'below the request of "2Gi"',
      },
      "a Secret's key": {
        objects: job({ env: [{ name: 'A', valueFrom: { secretKeyRef: { name: 'a', key: 'pass word' } } }] }),
        path: 'spec.template.spec.containers[0].env[0].valueFrom.secretKeyRef.key',
      },
    },
    passes: {
      'a namespace that Helm or Flux fills in': {
        objects: [map({}, { namespace: '{{ .Release.Namespace }}' }), namespace('shop-${STAGE}')],
      },
      'the edges of what is allowed': {
        objects: cluster(
          {
            tikv: { storageClassName: '', storageVolumes: [volume('a'.repeat(58))] },
            tolerations: [{ key: 'a', operator: '' }],
          },
          { labels: { 'example.com/A_b.c': '', long: 'a'.repeat(63) }, annotations: { 'Example.com/a': 'any text!' } },
        ),
      },
      "a program's own labels": { objects: cluster({ tikv: { config: { server: { labels: { $mode: 'a b' } } } } }) },
    },
  },
  'unknown-kind': {
    fails: {
      'a kind in the wrong case': {
        objects: { ...cluster(), kind: 'TiDBCluster' },
        path: 'kind',
        says: '"TidbCluster"',
      },
      'a wrong version': { objects: { ...cluster(), apiVersion: 'pingcap.com/v1' }, path: 'apiVersion' },
      'a misspelt group': { objects: { ...cluster(), apiVersion: 'pingcap.co/v1alpha1' }, path: 'apiVersion' },
      'no group': {
        objects: { ...cluster(), apiVersion: 'v1alpha1' },
        path: 'apiVersion',
        says: 'pingcap.com/v1alpha1',
      },
    },
    passes: {
      "Velero's Backup": { objects: object('velero.io/v1', 'Backup', 'b') },
      "Operator v2's Backup": { objects: object('br.pingcap.com/v1alpha1', 'Backup', 'b') },
    },
  },
  'unknown-field': {
    fails: {
      'a slip': { objects: cluster({ tikv: { replica: 3 } }), path: 'spec.tikv.replica', says: 'mean "replicas"' },
      'a slip in a part that the CRD leaves open': {
        objects: cluster({ tidb: { additionalContainers: [{ name: 'a', image: 'b', arg: [] }] } }),
        path: 'spec.tidb.additionalContainers[0].arg',
      },
    },
    passes: { 'a sound cluster': { objects: cluster() } },
  },
  'missing-field': {
    fails: {
      'no replicas': { objects: cluster({ pd: { replicas: undefined } }), path: 'spec.pd.replicas' },
      'a null spec': { objects: { ...monitor(), spec: null }, path: 'spec' },
    },
    passes: { 'a null optional field': { objects: cluster({ tiflash: null }) } },
  },
  'wrong-type': {
    fails: {
      'a quoted number': { objects: cluster({ pd: { replicas: '3' } }), path: 'spec.pd.replicas' },
      'a placeholder that a program writes for a number': {
        objects: cluster({ pd: { replicas: '${N}' } }),
        facts: { synthesized: true },
        path: 'spec.pd.replicas',
      },
      'an unquoted version': { objects: cluster({ version: 8.5 }), path: 'spec.version', says: 'quotes' },
      'one config for TiFlash': {
        objects: cluster({ tiflash: { replicas: 1, storageClaims: [], config: '[flash]' } }),
        path: 'spec.tiflash.config',
      },
    },
    passes: {
      'a sound cluster': { objects: cluster() },
      'a placeholder in a file': { objects: cluster({ pd: { replicas: '${N}' } }) },
    },
  },
  'invalid-value': {
    fails: {
      'a quantity': {
        objects: cluster({ tikv: { requests: { storage: '100GB' } } }),
        path: 'spec.tikv.requests.storage',
        says: '"100Gi"',
      },
      'days in a duration': {
        objects: schedule({ maxReservedTime: '7d' }),
        path: 'spec.maxReservedTime',
        says: 'no unit for days',
      },
      'an update strategy': {
        objects: cluster({ configUpdateStrategy: 'Rolling' }),
        path: 'spec.configUpdateStrategy',
        says: 'RollingUpdate',
      },
      'a script flag': {
        objects: cluster({ startScriptV2FeatureFlags: ['NoWaitDns'] }),
        path: 'spec.startScriptV2FeatureFlags[0]',
      },
    },
    passes: { 'a token': { objects: cluster({ tikv: { requests: { storage: makeToken(1) } } }) } },
  },
  'duplicate-object': {
    fails: {
      'two versions of an object': { objects: [map({ a: '1' }), map({ a: '2' })], path: 'metadata.name' },
      'two equal copies in a program': {
        objects: [map({}), map({})],
        facts: { synthesized: true },
        path: 'metadata.name',
      },
      'two equal copies': { objects: [map({}), map({})], path: 'metadata.name', severity: 'warning', says: 'Flux' },
    },
    passes: {
      'one name in two namespaces': { objects: [map({}), map({}, { namespace: 'other' })] },
      'generated names': { objects: [1, 2].map(() => map({}, { name: undefined, generateName: 'a-' })) },
    },
  },
  'name-unusable': {
    fails: {
      ...named(1, { path: 'metadata.name' }),
      'a dot': { objects: cluster({}, { name: 'a.b' }), path: 'metadata.name' },
      'a leading digit': { objects: cluster({}, { name: '1a' }), path: 'metadata.name' },
      "an initializer's cluster": {
        objects: initializer({ cluster: { name: 'a'.repeat(47) } }),
        path: 'spec.cluster.name',
      },
    },
    passes: { ...named(0), 'a dot in a backup': { objects: backup({}, { name: '2025.01' }) } },
  },
  'cluster-not-found': {
    fails: {
      'a slip': {
        objects: [cluster(), monitor({ clusters: [{ name: 'order' }] })],
        path: 'spec.clusters[0].name',
        says: '"orders"',
      },
      'a forgotten namespace': {
        objects: [
          cluster(),
          schedule({ backupTemplate: { br: { clusterNamespace: undefined } } }, { namespace: 'backups' }),
        ],
        path: 'spec.backupTemplate.br.cluster',
        says: 'is in the namespace "shop"',
      },
    },
    passes: {
      'the cluster in the set': { objects: [cluster(), monitor(), backup(), dashboard()] },
      'no cluster in the set': { objects: monitor() },
      'a cluster that is known to exist': {
        objects: [cluster({}, { name: 'other' }), monitor()],
        facts: { existingClusters: ['orders'] },
      },
    },
  },
  'newer-than-operator': {
    fails: {
      'new fields and a new flag': {
        objects: cluster({
          tikv: { volumeAttributesClassName: 'a', securityContext: {} },
          startScriptV2FeatureFlags: ['NoWaitDNS'],
        }),
        facts: { operatorVersion: 'v1.6.4' },
        path: ['spec.tikv.volumeAttributesClassName', 'spec.tikv.securityContext', 'spec.startScriptV2FeatureFlags[0]'],
      },
    },
    passes: {
      'a field of that release, and those of Kubernetes': {
        objects: cluster({
          tikv: { volumeAttributesClassName: 'a', additionalContainers: [{ name: 'a', securityContext: {} }] },
        }),
        facts: { operatorVersion: 'v1.6.5' },
      },
      'an unknown operator': { objects: cluster({ tikv: { securityContext: {} } }) },
    },
  },
  'node-port-out-of-range': {
    fails: {
      "MySQL's own port": {
        objects: published({ mysqlNodePort: 3306 }),
        facts: { synthesized: true },
        path: 'spec.tidb.service.mysqlNodePort',
      },
      'a range that is not known': {
        objects: service('a', [{ port: 1, nodePort: 80 }]),
        path: 'spec.ports[0].nodePort',
        severity: 'warning',
      },
      'another range': {
        objects: service('a', [{ port: 1, nodePort: 30000 }]),
        facts: { nodePortRange: { first: 80, last: 9000 } },
        path: 'spec.ports[0].nodePort',
      },
    },
    passes: {
      'both ends, and zero': {
        objects: [published({ mysqlNodePort: 30000, statusNodePort: 32767 }), service('a', [{ port: 1, nodePort: 0 }])],
      },
    },
  },
  'node-port-taken': {
    fails: {
      'one port across kinds and namespaces': {
        objects: [
          service('a', [{ port: 1, nodePort: 30040 }]),
          published({ mysqlNodePort: 30040 }, { namespace: 'other' }),
          dm({ master: { service: { type: 'LoadBalancer', masterNodePort: 30040 } } }),
        ],
        path: ['spec.tidb.service.mysqlNodePort', 'spec.master.service.masterNodePort'],
        says: 'of Service "a"',
      },
      'one port twice in a Service': {
        objects: published({ mysqlNodePort: 30040, statusNodePort: 30040 }),
        path: 'spec.tidb.service.statusNodePort',
      },
    },
    passes: {
      'TCP and UDP in one Service': {
        objects: service('a', [
          { port: 1, nodePort: 30053 },
          { port: 1, nodePort: 30053, protocol: 'UDP' },
        ]),
      },
    },
  },
} satisfies RuleCases;
