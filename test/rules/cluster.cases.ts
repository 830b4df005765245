import { acknowledgementKey } from '../../lib/rules/acknowledgement';
import { makeToken } from '../../lib/core/tokens';
import type { RuleCases } from './support/cases';
import {
  backup,
  cluster,
  dashboard,
  dm,
  initializer,
  monitor,
  object,
  profiler,
  restore,
  secret,
  tiflash,
} from './support/fixtures';

const ONE_COPY = { pd: { config: '[replication]\nmax-replicas = 1' } };
const PROXY = { replicas: 2, version: 'v1.3.2' };
const NO_PASSWORD = { initializer: undefined };
const FIELD_REF = [{ name: 'NODE', valueFrom: { fieldRef: { fieldPath: 'spec.nodeName' } } }];
const joining = (spec = {}) => cluster({ cluster: { name: 'orders' }, pd: undefined, ...spec }, { name: 'extra' });
const volume = (mountPath, name = 'extra') => ({ name, storageSize: '10Gi', mountPath });
const storageClass = (name, body = {}, metadata = {}) =>
  object('storage.k8s.io/v1', 'StorageClass', name, { provisioner: 'ebs.csi.aws.com', ...body }, metadata);
const FIT = { volumeBindingMode: 'WaitForFirstConsumer', allowVolumeExpansion: true };
const enforcing = (level) =>
  object('v1', 'Namespace', 'shop', {}, { labels: { 'pod-security.kubernetes.io/enforce': level } });
const POD = { runAsNonRoot: true, runAsUser: 1000, fsGroup: 2000, seccompProfile: { type: 'RuntimeDefault' } };
const LOCKED = { securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } } };
const hardened = (tidb = {}) =>
  cluster({ podSecurityContext: POD, discovery: LOCKED, pd: LOCKED, tikv: LOCKED, tidb: { ...LOCKED, ...tidb } });
const SOMAXCONN = { sysctls: [{ name: 'net.core.somaxconn', value: '32768' }] };
const sound = { 'a sound cluster': { objects: cluster() } };

export default {
  'fails-operator-validation': {
    fails: {
      'a sidecar with no image': {
        objects: dm({ worker: { additionalContainers: [{ name: 'a' }] } }),
        path: 'spec.worker.additionalContainers[0].image',
      },
      'an unnamed volume': {
        objects: dashboard({ storageVolumes: [volume('/a', '')] }),
        path: 'spec.storageVolumes[0].name',
      },
      'no parallelism': {
        objects: cluster({ tidb: { scalePolicy: { scaleInParallelism: 0 } } }),
        path: 'spec.tidb.scalePolicy.scaleInParallelism',
      },
      'slots that are no list': {
        objects: cluster({}, { annotations: { 'tikv.tidb.pingcap.com/delete-slots': '1,2' } }),
        path: 'metadata.annotations["tikv.tidb.pingcap.com/delete-slots"]',
      },
      'a PD address with no scheme': { objects: cluster({ pdAddresses: ['pd:2379'] }), path: 'spec.pdAddresses[0]' },
      'logs on missing volumes': {
        objects: cluster({ tidb: { slowLogVolumeName: 'a' }, tikv: { separateRaftLog: true, raftLogVolumeName: 'b' } }),
        path: ['spec.tidb.slowLogVolumeName', 'spec.tikv.raftLogVolumeName'],
      },
      'a data folder outside the volume': {
        objects: cluster({ tikv: { dataSubDir: 'a/../..' } }),
        path: 'spec.tikv.dataSubDir',
      },
      'a timeout of zero': {
        objects: cluster({ tikv: { evictLeaderTimeout: '0s' } }),
        path: 'spec.tikv.evictLeaderTimeout',
      },
      'a TiFlash log in the root': {
        objects: cluster({ tiflash: tiflash({ config: { config: '[logger]\nlog = "/a.log"' } }) }),
        path: 'spec.tiflash.config.config',
      },
      'an address for a range': {
        objects: monitor({ prometheus: { service: { loadBalancerSourceRanges: ['10.0.0.0/8', '10.0.0.1'] } } }),
        path: 'spec.prometheus.service.loadBalancerSourceRanges[1]',
      },
    },
    passes: {
      'sound values': {
        objects: cluster(
          {
            pdAddresses: ['https://pd:2379', makeToken(1)],
            tikv: { dataSubDir: 'a..b', rocksDBLogVolumeName: 'unused', evictLeaderTimeout: '3m' },
            tidb: {
              slowLogVolumeName: 'extra',
              storageVolumes: [volume('/slow')],
              service: { loadBalancerSourceRanges: ['::/0'] },
            },
          },
          { annotations: { 'pd.tidb.pingcap.com/delete-slots': '[1, 2]' } },
        ),
      },
    },
  },
  'env-unsupported': {
    fails: {
      'a fieldRef on any validated component': {
        objects: [
          cluster({ discovery: { env: FIELD_REF }, pdms: [{ name: 'tso', replicas: 1, env: FIELD_REF }] }),
          dm({ master: { env: FIELD_REF } }),
          profiler({ env: FIELD_REF }),
        ],
        path: ['spec.discovery', 'spec.pdms[0]', 'spec.master', 'spec'].map(
          (path) => `${path}.env[0].valueFrom.fieldRef`,
        ),
      },
      'a bad name': { objects: cluster({ pd: { env: [{ name: '1A' }] } }), path: 'spec.pd.env[0].name' },
      'two sources, one with no name': {
        objects: cluster({ pd: { env: [{ name: 'A', value: 'a', valueFrom: { secretKeyRef: { key: 'k' } } }] } }),
        path: ['spec.pd.env[0].valueFrom', 'spec.pd.env[0].valueFrom.secretKeyRef.name'],
      },
    },
    passes: {
      'a fieldRef on TiProxy, which is not validated': { objects: cluster({ tiproxy: { ...PROXY, env: FIELD_REF } }) },
      'a Secret': {
        objects: cluster({ pd: { env: [{ name: 'A', valueFrom: { secretKeyRef: { name: 's', key: 'k' } } }] } }),
      },
    },
  },
  'instance-label-mismatch': {
    fails: {
      'a release name': {
        objects: cluster({}, { labels: { 'app.kubernetes.io/instance': 'release' } }),
        path: 'metadata.labels["app.kubernetes.io/instance"]',
      },
    },
    passes: { 'its own name': { objects: cluster({}, { labels: { 'app.kubernetes.io/instance': 'orders' } }) } },
  },
  'cluster-paused': { fails: { 'a paused DM': { objects: dm({ paused: true }), path: 'spec.paused' } }, passes: sound },
  'force-upgrade-left-on': {
    fails: {
      'the annotation': {
        objects: cluster({}, { annotations: { 'tidb.pingcap.com/force-upgrade': 'true' } }),
        path: 'metadata.annotations["tidb.pingcap.com/force-upgrade"]',
      },
    },
    passes: { 'a false one': { objects: cluster({}, { annotations: { 'tidb.pingcap.com/force-upgrade': 'false' } }) } },
  },
  'pd-missing': {
    fails: {
      'zero replicas': { objects: cluster({ pd: { replicas: 0 } }), path: 'spec.pd.replicas' },
      'no PD': { objects: cluster({ pd: undefined }), path: 'spec.pd' },
    },
    passes: { 'a cluster that joins another': { objects: joining() } },
  },
  'pd-quorum-fragile': {
    fails: {
      one: { objects: cluster({ pd: { replicas: 1 } }), path: 'spec.pd.replicas' },
      four: { objects: cluster({ pd: { replicas: 4 } }), path: 'spec.pd.replicas', says: 'than with 3' },
    },
    passes: {
      ...sound,
      'one PD with one copy': { objects: cluster({ pd: { ...ONE_COPY.pd, replicas: 1 } }) },
      'two, and one more elsewhere': { objects: [cluster({ pd: { replicas: 2 } }), joining({ pd: { replicas: 1 } })] },
    },
  },
  'tikv-fewer-than-copies': {
    fails: {
      'two stores': { objects: cluster({ tikv: { replicas: 2 } }), path: 'spec.tikv.replicas' },
      'five copies': {
        objects: cluster({ pd: { config: { replication: { 'max-replicas': 5 } } } }),
        path: 'spec.tikv.replicas',
        says: '5 copies',
      },
    },
    passes: {
      'one store and one copy': { objects: cluster({ ...ONE_COPY, tikv: { replicas: 1 } }) },
      'stores in two objects': { objects: [cluster({ tikv: { replicas: 2 } }), joining({ tikv: { replicas: 1 } })] },
    },
  },
  'single-copy-restart-stalls': {
    fails: {
      'one copy on three stores': { objects: cluster(ONE_COPY), path: 'spec.tikv.evictLeaderTimeout' },
      'stores that join such a cluster': {
        objects: [cluster({ ...ONE_COPY, tikv: { replicas: 1 } }), joining()],
        path: 'spec.tikv.evictLeaderTimeout',
      },
    },
    passes: { ...sound, 'a timeout': { objects: cluster({ ...ONE_COPY, tikv: { evictLeaderTimeout: '1m' } }) } },
  },
  'version-not-pinned': {
    fails: {
      'no version, once': { objects: cluster({ version: undefined }), path: 'spec.version' },
      nightly: { objects: cluster({ tikv: { version: 'nightly' } }), path: 'spec.tikv.version', severity: 'warning' },
      'a dashboard with none': {
        objects: dashboard({ version: undefined }),
        path: 'spec.version',
        severity: 'warning',
      },
    },
    passes: { ...sound, 'a tag in baseImage': { objects: dashboard({ version: undefined, baseImage: 'a/b:v1' }) } },
  },
  'version-unsupported': {
    fails: {
      'DM 1': { objects: dm({ version: 'v1.0.6' }), path: 'spec.version' },
      'TiDB 7': { objects: cluster({ version: 'v7.5.1' }), path: 'spec.version', severity: 'warning' },
      'Pump on 8.5': { objects: cluster({ pump: { replicas: 1 } }), path: 'spec.pump', severity: 'warning' },
    },
    passes: { "TiProxy's own numbers": { objects: cluster({ tiproxy: PROXY }) } },
  },
  'image-tag-doubled': {
    fails: {
      'a tag': { objects: cluster({ pd: { baseImage: 'pingcap/pd:v8.5.5' } }), path: 'spec.pd.baseImage' },
      'a digest': { objects: dm({ worker: { baseImage: 'pingcap/dm@sha256:abc' } }), path: 'spec.worker.baseImage' },
    },
    passes: {
      "a registry's port": { objects: cluster({ pd: { baseImage: 'example.com:5000/pd' } }) },
      "the dashboard's tag": { objects: dashboard({ baseImage: 'a/b:v1' }) },
    },
  },
  'image-ignored': {
    fails: { 'another image': { objects: cluster({ tikv: { image: 'mine/tikv:v8.5.5' } }), path: 'spec.tikv.image' } },
    passes: {
      'the image that runs anyway, and discovery': {
        objects: cluster({ tikv: { image: 'pingcap/tikv:v8.5.5' }, discovery: { image: 'a' } }),
      },
    },
  },
  'tiproxy-version-missing': {
    fails: {
      'no version': { objects: cluster({ tiproxy: { replicas: 1 } }), path: 'spec.tiproxy.version' },
      'an image that may have the tag': {
        objects: cluster({ tiproxy: { replicas: 1, baseImage: 'example.com/proxy' } }),
        path: 'spec.tiproxy.version',
        severity: 'warning',
      },
      "TiDB's": { objects: cluster({ tiproxy: { replicas: 1, version: 'v8.5.5' } }), path: 'spec.tiproxy.version' },
    },
    passes: { 'its own': { objects: cluster({ tiproxy: PROXY }) } },
  },
  'grpc-resolver-missing': {
    fails: {
      'TiKV and TiFlash that could not resolve PD': {
        objects: cluster({ tikv: { env: undefined }, tiflash: tiflash({ env: [] }) }),
        path: 'spec.tikv.env',
        says: 'nor does tiflash.env',
      },
    },
    passes: {
      ...sound,
      'another choice': { objects: cluster({ tikv: { env: [{ name: 'GRPC_DNS_RESOLVER', value: 'ares' }] } }) },
    },
  },
  'tiproxy-across-kubernetes': {
    fails: { both: { objects: cluster({ tiproxy: PROXY, acrossK8s: true }), path: 'spec.tiproxy' } },
    passes: { 'TiProxy alone': { objects: cluster({ tiproxy: PROXY }) } },
  },
  'tiproxy-drops-connections': {
    fails: {
      'no certificate and no wait': {
        objects: cluster({ tiproxy: PROXY }),
        path: ['spec.tidb.config', 'spec.tidb.config'],
      },
    },
    passes: {
      'TLS and a wait': {
        objects: cluster({
          tiproxy: PROXY,
          tlsCluster: { enabled: true },
          tidb: { config: 'graceful-wait-before-shutdown = 30' },
        }),
      },
    },
  },
  'tiproxy-tls-incomplete': {
    fails: {
      'TLS for clients alone': {
        objects: cluster({ tiproxy: PROXY, tidb: { tlsClient: { enabled: true } } }),
        path: 'spec.tidb.tlsClient.enabled',
      },
      'the new layout without TLS': {
        objects: cluster({ tiproxy: { ...PROXY, certLayout: 'v1' } }),
        path: 'spec.tiproxy.certLayout',
      },
    },
    passes: {
      both: {
        objects: cluster({ tiproxy: PROXY, tlsCluster: { enabled: true }, tidb: { tlsClient: { enabled: true } } }),
      },
    },
  },
  'pd-microservices-incomplete': {
    fails: {
      'the mode alone': { objects: cluster({ pd: { mode: 'ms' } }), path: 'spec.pdms' },
      'the services alone': { objects: cluster({ pdms: [{ name: 'tso', replicas: 2 }] }), path: 'spec.pd.mode' },
      'an old release': {
        objects: cluster({ version: 'v7.5.0', pd: { mode: 'ms' }, pdms: [{ name: 'tso', replicas: 2 }] }),
        path: 'spec.pd.mode',
      },
    },
    passes: { both: { objects: cluster({ pd: { mode: 'ms' }, pdms: [{ name: 'tso', replicas: 2 }] }) } },
  },
  'tidb-arguments-ignored': {
    fails: {
      'the v2 script': {
        objects: cluster({ startScriptVersion: 'v2', tidb: { arguments: ['--token-limit=7'] } }),
        path: 'spec.tidb.arguments',
      },
    },
    passes: {
      'the v1 script': { objects: cluster({ tidb: { arguments: ['--token-limit=7'] } }) },
      'no arguments': { objects: cluster({ startScriptVersion: 'v2', tidb: { arguments: [] } }) },
    },
  },
  'ipv6-mismatch': {
    fails: {
      'an IPv6 network': { objects: cluster(), facts: { ipv6: true }, path: 'spec.preferIPv6' },
      'an old release': { objects: cluster({ preferIPv6: true, version: 'v6.5.0' }), path: 'spec.preferIPv6' },
    },
    passes: { ...sound, 'the flag': { objects: cluster({ preferIPv6: true }), facts: { ipv6: true } } },
  },
  'storage-size-missing': {
    fails: {
      'a size of zero': {
        objects: cluster({ tikv: { requests: { storage: '0Gi' } } }),
        path: 'spec.tikv.requests.storage',
      },
      'PD, Pump and a TiFlash claim': {
        objects: cluster({
          pd: { requests: undefined },
          pump: { replicas: 1 },
          tiflash: tiflash({ storageClaims: [{}] }),
        }),
        path: ['spec.pd', 'spec.pump', 'spec.tiflash.storageClaims[0].resources'].map(
          (path) => `${path}.requests.storage`,
        ),
      },
      'no TiFlash claim': {
        objects: cluster({ tiflash: tiflash({ storageClaims: [] }) }),
        path: 'spec.tiflash.storageClaims',
      },
      'the other kinds': {
        objects: [
          dm({ master: { storageSize: undefined } }),
          monitor({ storage: undefined }),
          dashboard({ requests: undefined }),
        ],
        path: ['spec.master.storageSize', 'spec.storage', 'spec.requests.storage'],
      },
    },
    passes: { ...sound, "a DM worker's default": { objects: dm({ worker: { storageSize: undefined } }) } },
  },
  'storage-not-whole-gib': {
    fails: {
      'decimal units': {
        objects: cluster({ tikv: { requests: { storage: '100G' } } }),
        path: 'spec.tikv.requests.storage',
        says: '"94Gi"',
      },
      'every other volume': {
        objects: [
          cluster({
            tidb: { storageVolumes: [{ name: 'a', storageSize: '1500Mi' }] },
            tiflash: tiflash({ storageClaims: [{ resources: { requests: { storage: '1.5Gi' } } }] }),
          }),
          dm({ worker: { storageSize: '1T' } }),
        ],
        path: [
          'spec.tidb.storageVolumes[0].storageSize',
          'spec.tiflash.storageClaims[0].resources.requests.storage',
          'spec.worker.storageSize',
        ],
      },
    },
    passes: {
      'whole GiB in other units': {
        objects: cluster({ tikv: { requests: { storage: '1.5Ti' } }, pd: { requests: { storage: '2048Mi' } } }),
      },
    },
  },
  'storage-class-missing': {
    fails: {
      'no class and no default': {
        objects: cluster(),
        facts: { hasDefaultStorageClass: false },
        path: ['spec.pd.storageClassName', 'spec.tikv.storageClassName'],
      },
      'a slip': {
        objects: [monitor({ storageClassName: 'fast-sdd' }), storageClass('fast-ssd')],
        path: 'spec.storageClassName',
        severity: 'warning',
        says: '"fast-ssd"',
      },
    },
    passes: {
      'a default in the set': {
        objects: [
          cluster(),
          storageClass('gp3', FIT, { annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } }),
        ],
        facts: { hasDefaultStorageClass: false },
      },
      'a class from elsewhere': { objects: [cluster({ pd: { storageClassName: 'gp2' } }), storageClass('gp3')] },
    },
  },
  'storage-class-unfit': {
    fails: {
      'a bare class': {
        objects: [cluster({ tikv: { storageClassName: 'a' } }), storageClass('a')],
        path: 'spec.tikv.storageClassName',
        says: /binds.*grow/,
      },
    },
    passes: {
      'a fit class': { objects: [cluster({ tikv: { storageClassName: 'a' } }), storageClass('a', FIT)] },
      'local disks': {
        objects: [
          cluster({ tikv: { storageClassName: 'a' } }),
          storageClass('a', { provisioner: 'kubernetes.io/no-provisioner', volumeBindingMode: 'WaitForFirstConsumer' }),
        ],
      },
    },
  },
  'volumes-not-retained': {
    fails: { Delete: { objects: cluster({ pvReclaimPolicy: 'Delete' }), path: 'spec.pvReclaimPolicy' } },
    passes: {
      ...sound,
      'a throwaway': { objects: cluster({ pvReclaimPolicy: 'Delete' }), facts: { disposable: true } },
    },
  },
  'mount-path-clash': {
    fails: {
      "the operator's paths": {
        objects: cluster({
          tikv: { storageVolumes: [volume('/var/lib/tikv/')] },
          tidb: { storageVolumes: [volume('/var/log/tidb')] },
        }),
        path: ['spec.tikv.storageVolumes[0].mountPath', 'spec.tidb.storageVolumes[0].mountPath'],
      },
      'one path twice': {
        objects: cluster({
          pd: { storageVolumes: [volume('/a')], additionalVolumeMounts: [{ name: 'config', mountPath: '/a' }] },
        }),
        path: 'spec.pd.additionalVolumeMounts[0].mountPath',
      },
    },
    passes: {
      'a folder below, and a slow log volume': {
        objects: cluster({
          tikv: { storageVolumes: [volume('/var/lib/tikv/wal')] },
          tidb: { slowLogVolumeName: 'extra', storageVolumes: [volume('/var/log/tidb')] },
        }),
      },
    },
  },
  'mount-without-volume': {
    fails: {
      'a storage volume by its short name': {
        objects: cluster({
          tikv: { storageVolumes: [volume(undefined)], additionalVolumeMounts: [{ name: 'extra', mountPath: '/a' }] },
        }),
        path: 'spec.tikv.additionalVolumeMounts[0].name',
        says: '"tikv-extra"',
      },
    },
    passes: {
      'an added volume': {
        objects: cluster({
          tikv: {
            additionalVolumes: [{ name: 'a', emptyDir: {} }],
            additionalVolumeMounts: [{ name: 'a', mountPath: '/a' }],
          },
        }),
      },
    },
  },
  'scheduler-not-installed': {
    fails: {
      'the old scheduler': { objects: cluster({ schedulerName: 'tidb-scheduler' }), path: 'spec.schedulerName' },
    },
    passes: {
      'one in the set': {
        objects: [
          cluster({ schedulerName: 'tidb-scheduler' }),
          object('apps/v1', 'Deployment', 'tidb-scheduler', {
            spec: {
              template: {
                spec: { containers: [{ name: 'tidb-scheduler', command: ['/usr/local/bin/tidb-scheduler'] }] },
              },
            },
          }),
        ],
      },
    },
  },
  'replicas-may-share-node': {
    fails: {
      'no rule': {
        objects: cluster({ topologySpreadConstraints: undefined }),
        path: 'spec.topologySpreadConstraints',
        says: 'pd and tikv',
      },
      'a rule for PD alone': {
        objects: cluster({ topologySpreadConstraints: undefined, pd: { affinity: { podAntiAffinity: {} } } }),
        path: 'spec.tikv.topologySpreadConstraints',
      },
    },
    passes: {
      ...sound,
      'an anti-affinity': {
        objects: cluster({ topologySpreadConstraints: undefined, affinity: { podAntiAffinity: {} } }),
      },
    },
  },
  'pod-security-refused': {
    fails: {
      'a forgotten sidecar': {
        objects: [enforcing('restricted'), hardened()],
        path: 'spec.tidb.slowLogTailer.securityContext',
        says: 'capabilities.drop',
      },
      'a pod context that replaces the shared one': {
        objects: [enforcing('restricted'), hardened({ separateSlowLog: false, podSecurityContext: { fsGroup: 1 } })],
        path: 'spec.tidb.securityContext',
        says: 'runAsNonRoot',
      },
      'privileges at baseline': {
        objects: [
          enforcing('baseline'),
          cluster({ tikv: { privileged: true }, tidb: { podSecurityContext: SOMAXCONN } }),
        ],
        path: ['spec.tikv.privileged', 'spec.tidb.podSecurityContext.sysctls'],
      },
      'a monitor': {
        objects: [enforcing('restricted'), monitor({ podSecurityContext: POD, prometheus: LOCKED, reloader: LOCKED })],
        path: 'spec.initializer.securityContext',
      },
      "a backup's Job": {
        objects: [enforcing('restricted'), backup()],
        path: 'metadata.namespace',
        severity: 'warning',
      },
    },
    passes: {
      'whole contexts': { objects: [enforcing('restricted'), hardened({ slowLogTailer: LOCKED })] },
      'defaults at baseline': { objects: [enforcing('baseline'), cluster(), backup()] },
    },
  },
  'security-context-ineffective': {
    fails: {
      'an unsafe sysctl': {
        objects: cluster({ podSecurityContext: SOMAXCONN }),
        path: 'spec.podSecurityContext.sysctls[0]',
      },
      'a user with no group': {
        objects: cluster({ podSecurityContext: { runAsUser: 1000 } }),
        path: 'spec.podSecurityContext.fsGroup',
      },
      'privileged beside a context': {
        objects: cluster({ tikv: { privileged: true, ...LOCKED } }),
        path: 'spec.tikv.privileged',
      },
    },
    passes: {
      'whole contexts': { objects: hardened() },
      'sysctls set by an init container': {
        objects: cluster({
          tikv: { podSecurityContext: SOMAXCONN, annotations: { 'tidb.pingcap.com/sysctl-init': 'true' } },
        }),
      },
    },
  },
  'root-password-missing': {
    fails: {
      'no password': { objects: cluster({ tidb: NO_PASSWORD }), path: 'spec.tidb' },
      'no password, where being reachable is acknowledged': {
        objects: cluster(
          { tidb: { ...NO_PASSWORD, service: { type: 'NodePort' } } },
          { annotations: { [acknowledgementKey('exposed-without-password')]: 'behind a firewall' } },
        ),
        path: 'spec.tidb',
      },
      'a Secret without root': {
        objects: [cluster({ tidb: NO_PASSWORD }), initializer(), secret('passwords', ['app'])],
        path: 'spec.tidb',
      },
      "another cluster's initializer": {
        objects: [cluster({ tidb: NO_PASSWORD }), initializer({ cluster: { name: 'other' } })],
        path: 'spec.tidb',
      },
    },
    passes: {
      createPassword: { objects: cluster() },
      'one that is reported as exposed': {
        objects: cluster({ tidb: { ...NO_PASSWORD, service: { type: 'NodePort' } } }),
      },
      'an initializer': { objects: [cluster({ tidb: NO_PASSWORD }), initializer()] },
      'bootstrap SQL': { objects: cluster({ tidb: { ...NO_PASSWORD, bootstrapSQLConfigMapName: 'sql' } }) },
      'a restore': { objects: [cluster({ tidb: NO_PASSWORD }), restore()] },
      'a cluster that joins another': { objects: joining({ tidb: NO_PASSWORD }) },
    },
  },
  'exposed-without-password': {
    fails: {
      'a load balancer in a program': {
        objects: cluster({ tidb: { ...NO_PASSWORD, service: { type: 'LoadBalancer' } } }),
        facts: { definesLogins: true },
        path: 'spec.tidb.service.type',
      },
      'open for as long as a restore takes': {
        objects: [cluster({ tidb: { ...NO_PASSWORD, service: { type: 'LoadBalancer' } } }), restore()],
        facts: { definesLogins: true },
        path: 'spec.tidb.service.type',
      },
      'TiProxy in plain manifests': {
        objects: cluster({ tidb: NO_PASSWORD, tiproxy: PROXY }),
        path: 'spec.tiproxy',
        severity: 'warning',
      },
      'a cluster that joins an open one': {
        objects: [cluster({ tidb: NO_PASSWORD }), joining({ tidb: { ...NO_PASSWORD, service: { type: 'NodePort' } } })],
        path: 'spec.tidb.service.type',
        severity: 'warning',
      },
    },
    passes: {
      'a password': {
        objects: cluster({ tidb: { service: { type: 'LoadBalancer' } } }),
        facts: { definesLogins: true },
      },
      'an inherited password': {
        objects: [cluster(), joining({ tidb: { ...NO_PASSWORD, service: { type: 'NodePort' } } })],
      },
    },
  },
} satisfies RuleCases;
