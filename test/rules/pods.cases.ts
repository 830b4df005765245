import { makeToken } from '../../lib/core/tokens';
import type { RuleCases } from './support/cases';
import { cluster, dashboard, dm, monitor, object, tiflash } from './support/fixtures';

const HOST = 'kubernetes.io/hostname';
const ZONE = 'topology.kubernetes.io/zone';
const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
const tidb = (spec) => cluster({ tidb: spec });
const sidecar = (patch = {}) => ({ name: 'agent', image: 'example.com/agent:1', ...patch });
const mounting = (name) => sidecar({ volumeMounts: [{ name, mountPath: '/in' }] });
const nodes = (...matchExpressions) => ({
  nodeAffinity: { [REQUIRED]: { nodeSelectorTerms: [{ matchExpressions }] } },
});
const EXPRESSION = `spec.tidb.affinity.nodeAffinity.${REQUIRED}.nodeSelectorTerms[0].matchExpressions[0]`;
const term = (topologyKey, labels = {}) => ({
  topologyKey,
  labelSelector: { matchLabels: { 'app.kubernetes.io/instance': 'orders', ...labels } },
});
const apart = (...terms) => ({ podAntiAffinity: { [REQUIRED]: terms } });
const preferring = (weight) => ({
  podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight, podAffinityTerm: term(HOST) }] },
});
const zones = (...values) => nodes({ key: ZONE, operator: 'In', values });
const unspread = (affinity) => cluster({ topologySpreadConstraints: undefined, affinity });
const enforcing = (level) =>
  object('v1', 'Namespace', 'shop', {}, { labels: { 'pod-security.kubernetes.io/enforce': level } });
const quota = (hard, more = {}) => object('v1', 'ResourceQuota', 'team', { spec: { hard, ...more } });
const SIZED = { limits: { cpu: '1' } };
const sized = (more = {}) => cluster({ pd: SIZED, tikv: SIZED, tidb: { ...SIZED, slowLogTailer: SIZED }, ...more });
const ports = (additionalPorts, more = {}) => tidb({ service: { additionalPorts, ...more } });
const PORT = 'spec.tidb.service.additionalPorts[0]';

const DEDICATED = { tolerations: [{ key: 'dedicated', value: 'db', effect: 'NoSchedule' }] };
const dedicated = (more = {}) =>
  cluster({ nodeSelector: { dedicated: 'db' }, pd: DEDICATED, tikv: DEDICATED, tidb: DEDICATED, ...more });
const READ_ONLY = { securityContext: { readOnlyRootFilesystem: true } };
const tuned = (context) =>
  tidb({
    annotations: { 'tidb.pingcap.com/sysctl-init': 'true' },
    podSecurityContext: { sysctls: [{ name: 'net.core.somaxconn', value: '32768' }], ...context },
  });
const TEMPLATE = { template: '{{ range $key := .Data }}' };
const small = (tikv = {}) => cluster({ tikv: { requests: { storage: '5Gi' }, ...tikv } });
const stored = (provisioner) => [
  object('storage.k8s.io/v1', 'StorageClass', 'main', {
    provisioner,
    volumeBindingMode: 'WaitForFirstConsumer',
    allowVolumeExpansion: true,
  }),
  cluster({ tikv: { storageClassName: 'main' } }),
  monitor({ storageClassName: 'main' }),
];

export default {
  'annotation-stops-start-script': {
    fails: {
      "a component's": {
        objects: tidb({ annotations: TEMPLATE }),
        path: 'spec.tidb.annotations.template',
        says: '$key',
      },
      "the cluster's, once": { objects: cluster({ annotations: TEMPLATE }), path: 'spec.annotations.template' },
    },
    passes: {
      'a variable that is set': { objects: tidb({ annotations: TEMPLATE, env: [{ name: 'key', value: '' }] }) },
      'the end of a pattern': { objects: tidb({ annotations: { pattern: '^a$' } }) },
      'scripts that do not read them': {
        objects: cluster({
          ticdc: { replicas: 1, annotations: TEMPLATE },
          tiflash: tiflash({ annotations: TEMPLATE }),
        }),
      },
    },
  },
  'tikv-volume-too-small': {
    fails: { 'the default reserve': { objects: small(), path: 'spec.tikv.requests.storage' } },
    passes: {
      'no reserve': { objects: small({ config: '[storage]\nreserve-space = "0MB"' }) },
      "a node's folder": { objects: small({ storageClassName: 'local-path' }) },
    },
  },
  'storage-class-unfit': {
    fails: {
      'TiKV on NFS': { objects: stored('nfs.csi.k8s.io'), path: 'spec.tikv.storageClassName', says: 'network file' },
    },
    passes: {
      'block storage': { objects: stored('rook-ceph.rbd.csi.ceph.com') },
      "TiDB's logs on NFS": {
        objects: [
          stored('nfs.csi.k8s.io')[0],
          tidb({ storageVolumes: [{ name: 'log', storageSize: '1Gi', storageClassName: 'main' }] }),
        ],
      },
    },
  },
  'kubernetes-refuses-value': {
    fails: {
      'an operator in lower case': {
        objects: tidb({ affinity: nodes({ key: 'a', operator: 'in', values: ['b'] }) }),
        path: `${EXPRESSION}.operator`,
      },
      'two patches of a log tailer': {
        objects: tidb({ additionalContainers: [sidecar({ name: 'slowlog' }), sidecar({ name: 'slowlog' })] }),
        path: 'spec.tidb.additionalContainers[1].name',
        severity: 'warning',
      },
      'In with no values': {
        objects: tidb({ affinity: nodes({ key: 'a', operator: 'In' }) }),
        path: `${EXPRESSION}.values`,
      },
      'Exists with values': {
        objects: tidb({ affinity: nodes({ key: 'a', operator: 'Exists', values: ['b'] }) }),
        path: `${EXPRESSION}.values`,
      },
      'a weight above 100': {
        objects: cluster({ affinity: preferring(200) }),
        path: 'spec.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].weight',
      },
      'a topology key with a value': {
        objects: cluster({ topologySpreadConstraints: [{ topologyKey: 'zone=a' }] }),
        path: 'spec.topologySpreadConstraints[0].topologyKey',
      },
      'tolerations with a whole taint, no key, and a time': {
        objects: cluster({
          tolerations: [
            { key: 'dedicated=tikv' },
            { value: 'a' },
            { key: 'a', effect: 'NoSchedule', tolerationSeconds: 5 },
          ],
        }),
        path: ['spec.tolerations[0].key', 'spec.tolerations[1]', 'spec.tolerations[2].tolerationSeconds'],
      },
      'a misspelt resource': { objects: tidb({ requests: { mem: '1Gi' } }), path: 'spec.tidb.requests.mem' },
      'images with capitals and a scheme': {
        objects: cluster({ pd: { baseImage: 'pingcap/PD' }, tidb: { baseImage: 'https://example.com/tidb' } }),
        path: ['spec.pd.baseImage', 'spec.tidb.baseImage'],
      },
      'a ServiceAccount that cannot exist': {
        objects: cluster({ serviceAccount: 'My_SA' }),
        path: 'spec.serviceAccount',
      },
      "a probe's binary that cannot name a volume": {
        objects: tidb({ customizedStartupProbe: { image: 'probe:1', binaryName: 'sql_probe' } }),
        path: 'spec.tidb.customizedStartupProbe.binaryName',
      },
      'two sidecars of one name': {
        objects: tidb({ additionalContainers: [sidecar(), sidecar()] }),
        path: 'spec.tidb.additionalContainers[1].name',
      },
      'two patches of TiDB': {
        objects: tidb({ additionalContainers: [sidecar({ name: 'tidb' }), sidecar({ name: 'tidb' })] }),
        path: 'spec.tidb.additionalContainers[1].name',
        severity: 'warning',
      },
      "an init container's pull policy and port": {
        objects: tidb({
          initContainers: [
            sidecar({ imagePullPolicy: 'always', ports: [{ name: 'exporter-metrics', containerPort: 1 }] }),
          ],
        }),
        path: ['spec.tidb.initContainers[0].imagePullPolicy', 'spec.tidb.initContainers[0].ports[0].name'],
      },
      "a volume's name": {
        objects: tidb({ additionalVolumes: [{ name: 'ca.crt', emptyDir: {} }] }),
        path: 'spec.tidb.additionalVolumes[0].name',
      },
    },
    passes: {
      placeholders: {
        objects: tidb({
          labels: { team: '${TEAM}', '${KEY}': 'a' },
          storageClassName: '${CLASS}',
          tolerations: [{ key: '${KEY}', effect: '${EFFECT}', tolerationSeconds: 5 }],
        }),
      },
      'sound pod settings': {
        objects: tidb({
          affinity: {
            ...nodes({ key: 'a', operator: 'Gt', values: ['1'] }, { key: 'b', operator: 'Exists' }),
            ...preferring(100),
          },
          tolerations: [{ operator: 'Exists' }, { key: 'a', effect: 'NoExecute', tolerationSeconds: 5 }],
          limits: { 'hugepages-2Mi': '1Gi', 'example.com/gpu': 1, 'ephemeral-storage': '1Gi' },
          baseImage: 'Registry.example.com:5000/tidb',
          serviceAccount: 'db.main',
          additionalContainers: [
            sidecar({
              image: 'example.com/agent:RC1',
              imagePullPolicy: 'Always',
              ports: [{ name: 'metrics', containerPort: 1 }],
            }),
          ],
        }),
      },
    },
  },
  'mount-without-volume': {
    fails: {
      "a sidecar's mount": {
        objects: tidb({ additionalContainers: [mounting('logs')] }),
        path: 'spec.tidb.additionalContainers[0].volumeMounts[0].name',
      },
      "a guess at the name of a monitor's data": {
        objects: monitor({ additionalContainers: [mounting('monitor')] }),
        path: 'spec.additionalContainers[0].volumeMounts[0].name',
      },
      "Grafana's mount": {
        objects: monitor({ grafana: { additionalVolumeMounts: [{ name: 'boards', mountPath: '/in' }] } }),
        path: 'spec.grafana.additionalVolumeMounts[0].name',
      },
    },
    passes: {
      "a monitor's data": { objects: monitor({ additionalContainers: [mounting('tidbmonitor')] }) },
      'the Secrets for other databases': {
        objects: [
          cluster({ ticdc: { replicas: 1, tlsClientSecretNames: ['sink'], additionalContainers: [mounting('sink')] } }),
          dm({ tlsClientSecretNames: ['source'], worker: { additionalContainers: [mounting('source')] } }),
        ],
      },
      'a sidecar that Pump never gets': {
        objects: cluster({ pump: { replicas: 1, additionalContainers: [mounting('data')] } }),
      },
      'a volume that is filled in later': { objects: tidb({ additionalContainers: [mounting('${VOLUME}')] }) },
      "sidecars that mount the operator's volumes": {
        objects: [
          tidb({ additionalContainers: [mounting('slowlog')] }),
          monitor({ additionalContainers: [mounting('prometheus-rules')] }),
          dashboard({ additionalContainers: [mounting('tidb-dashboard-data')] }),
        ],
      },
    },
  },
  'pod-name-clash': {
    fails: {
      'a volume called config': {
        objects: tidb({ additionalVolumes: [{ name: 'config', emptyDir: {} }] }),
        path: 'spec.tidb.additionalVolumes[0].name',
      },
      "TiFlash's init container": {
        objects: cluster({ tiflash: tiflash({ initContainers: [sidecar({ name: 'init' })] }) }),
        path: 'spec.tiflash.initContainers[0].name',
      },
      'a patch of Grafana': {
        objects: monitor({ grafana: {}, additionalContainers: [{ name: 'grafana' }] }),
        path: 'spec.additionalContainers[0].name',
      },
    },
    passes: {
      'a patch of TiDB, and an init container of its own': {
        objects: tidb({
          additionalContainers: [sidecar({ name: 'tidb' })],
          initContainers: [sidecar({ name: 'init' })],
        }),
      },
      'a volume that takes the place of the slow log': {
        objects: tidb({ slowLogVolumeName: 'slowlog', additionalVolumes: [{ name: 'slowlog', emptyDir: {} }] }),
      },
    },
  },
  'placement-impossible': {
    fails: {
      'a discovery that does not tolerate its nodes': {
        objects: dedicated(),
        path: 'spec.discovery.tolerations',
        severity: 'warning',
      },
      'an affinity against the selector': {
        objects: cluster({ nodeSelector: { [ZONE]: 'a' }, tikv: { affinity: zones('b') } }),
        path: 'spec.tikv.affinity.nodeAffinity',
      },
      'three pods, one to a zone, in two zones': {
        objects: cluster({ pd: { affinity: { ...zones('a', 'b'), ...apart(term(ZONE)) } } }),
        path: 'spec.pd.replicas',
        says: 'only 2',
      },
      "several pods on one node's network": {
        objects: dm({ worker: { hostNetwork: true, nodeSelector: { [HOST]: 'a' } } }),
        path: 'spec.worker.replicas',
      },
    },
    passes: {
      'a toleration for all': { objects: dedicated(DEDICATED) },
      'three zones': { objects: cluster({ pd: { affinity: { ...zones('a', 'b', 'c'), ...apart(term(ZONE)) } } }) },
      'one node, apart from another component': {
        objects: cluster({
          pd: { nodeSelector: { [HOST]: 'a' }, affinity: apart(term(HOST, { 'app.kubernetes.io/component': 'tikv' })) },
        }),
      },
      'a zone that is filled in later': {
        objects: cluster({ nodeSelector: { [ZONE]: '${ZONE}' }, affinity: zones('b') }),
      },
      'no pods': { objects: tidb({ replicas: 0, nodeSelector: { [ZONE]: 'a' }, affinity: zones('b') }) },
      'a term that Kubernetes refuses': { objects: tidb({ affinity: zones() }) },
      'one zone, apart from other clusters': {
        objects: cluster({
          nodeSelector: { [ZONE]: 'a' },
          affinity: apart({ topologyKey: ZONE, labelSelector: {}, mismatchLabelKeys: ['app.kubernetes.io/instance'] }),
        }),
      },
      'one zone, apart from the pods of the same index': {
        objects: cluster({
          nodeSelector: { [ZONE]: 'a' },
          affinity: apart({ ...term(ZONE), matchLabelKeys: ['apps.kubernetes.io/pod-index'] }),
        }),
      },
      'a zone that is not known yet': {
        objects: cluster({ nodeSelector: { [ZONE]: makeToken(1) }, affinity: zones('b') }),
      },
    },
  },
  'replicas-may-share-node': {
    fails: {
      "an anti-affinity for another cluster's pods": {
        objects: unspread(apart(term(HOST, { 'app.kubernetes.io/instance': 'basic' }))),
        path: 'spec.topologySpreadConstraints',
      },
      'an anti-affinity for another namespace': {
        objects: unspread(apart({ ...term(HOST), namespaces: ['default'] })),
        path: 'spec.topologySpreadConstraints',
      },
    },
    passes: { 'an anti-affinity for its own pods': { objects: unspread(preferring(50)) } },
  },
  'pod-security-refused': {
    fails: {
      'all containers that lack the same, at once': {
        objects: [enforcing('restricted'), cluster()],
        path: 'spec.pd.securityContext',
        says: 'The same holds for tikv, tidb, tidb.slowLogTailer and discovery.',
      },
      "a node's folder and a capability at baseline": {
        objects: [
          enforcing('baseline'),
          tidb({
            additionalVolumes: [{ name: 'zone', hostPath: { path: '/etc/localtime' } }],
            securityContext: { capabilities: { add: ['SYS_RESOURCE'] } },
          }),
        ],
        path: ['spec.tidb.additionalVolumes[0].hostPath', 'spec.tidb.securityContext'],
      },
    },
    passes: {
      'a capability that is not known yet': {
        objects: [enforcing('baseline'), tidb({ securityContext: { capabilities: { add: [makeToken(1)] } } })],
      },
      'a default capability': {
        objects: [enforcing('baseline'), tidb({ securityContext: { capabilities: { add: ['CHOWN'] } } })],
      },
      'a discovery that does not run': {
        objects: [
          enforcing('baseline'),
          cluster({ pd: undefined, cluster: { name: 'main' }, discovery: { securityContext: { privileged: true } } }),
        ],
      },
    },
  },
  'security-context-ineffective': {
    fails: {
      'sysctls set by another user than root': {
        objects: tuned({ runAsUser: 1000 }),
        path: 'spec.tidb.podSecurityContext.runAsUser',
      },
      'TiDB with nowhere to write': {
        objects: tidb(READ_ONLY),
        path: 'spec.tidb.securityContext.readOnlyRootFilesystem',
      },
      'root, which must not be': {
        objects: cluster({ podSecurityContext: { runAsNonRoot: true, runAsUser: 0 } }),
        path: 'spec.podSecurityContext.runAsUser',
      },
    },
    passes: {
      'sysctls set by root': { objects: tuned({}) },
      'a temporary folder': {
        objects: tidb({ ...READ_ONLY, additionalVolumeMounts: [{ name: 'tmp', mountPath: '/tmp' }] }),
      },
    },
  },
  'quota-refuses-pods': {
    fails: {
      'a forgotten discovery': { objects: [quota({ 'requests.cpu': '20' }), sized()], path: 'spec.discovery' },
      'requests where limits are demanded': {
        objects: [quota({ 'limits.cpu': '20' }), sized({ discovery: { requests: { cpu: '1' } } })],
        path: 'spec.discovery',
      },
      'a monitor': {
        objects: [quota({ memory: '1Ti' }), monitor()],
        path: 'spec.prometheus',
        says: 'reloader and initializer',
      },
    },
    passes: {
      'limits everywhere': { objects: [quota({ 'requests.cpu': '20' }), sized({ discovery: SIZED })] },
      defaults: { objects: [quota({ cpu: '20' }), object('v1', 'LimitRange', 'defaults'), cluster()] },
      'a quota of volumes': { objects: [quota({ 'requests.storage': '1Ti' }), cluster()] },
      'a quota with a scope': { objects: [quota({ cpu: '20' }, { scopes: ['Terminating'] }), cluster()] },
    },
  },
  'service-refused': {
    fails: {
      'a port with no name': { objects: ports([{ port: 8080 }]), path: PORT },
      'the status port again': { objects: ports([{ name: 'http', port: 10080 }]), path: `${PORT}.port` },
      'the name of the status port': { objects: ports([{ name: 'status', port: 8080 }]), path: `${PORT}.name` },
      'a node port on a ClusterIP': {
        objects: ports([{ name: 'http', port: 8080, nodePort: 30080 }]),
        path: 'spec.tidb.service.type',
      },
      'an ExternalName': { objects: tidb({ service: { type: 'ExternalName' } }), path: 'spec.tidb.service.type' },
      "a monitor's port name": {
        objects: monitor({ prometheus: { service: { portName: 'HTTP' } } }),
        path: 'spec.prometheus.service.portName',
      },
    },
    passes: {
      'a type that is filled in later': {
        objects: tidb({ service: { type: '${TYPE}', externalTrafficPolicy: 'Local' } }),
      },
      'a type and numbers that are filled in later': {
        objects: ports(
          [
            { name: 'a', port: '${A}', nodePort: 30080 },
            { name: 'b', port: '${B}' },
          ],
          { type: '${TYPE}' },
        ),
      },
      'the status port by hand': { objects: ports([{ name: 'status', port: 10080 }], { exposeStatus: false }) },
    },
  },
  'image-of-other-component': {
    fails: {
      'a copied block': { objects: tidb({ baseImage: 'example.com/pingcap/tikv' }), path: 'spec.tidb.baseImage' },
    },
    passes: {
      'the right images': {
        objects: [
          cluster({
            pdms: [{ name: 'tso', replicas: 1, baseImage: 'pingcap/pd' }],
            tidb: { baseImage: 'pingcap/tidb-enterprise' },
          }),
          dm({ worker: { baseImage: 'pingcap/dm' } }),
        ],
      },
    },
  },
  'size-ineffective': {
    fails: {
      'millicores with no m': {
        objects: tidb({ requests: { cpu: 500 } }),
        path: 'spec.tidb.requests.cpu',
        severity: 'warning',
      },
    },
    passes: { 'many cores': { objects: tidb({ requests: { cpu: 64 } }) } },
  },
} satisfies RuleCases;
