import type { RuleCases } from './support/cases';
import { cluster, dashboard, dm, initializer, monitor, object, profiler, secret, tiflash } from './support/fixtures';

const tidb = (spec) => cluster({ tidb: spec });
const prometheus = (spec) => monitor({ prometheus: spec });
const joining = (spec = {}, metadata = {}) =>
  cluster({ pd: undefined, cluster: { name: 'orders', namespace: 'shop' }, ...spec }, { name: 'extra', ...metadata });
const ingress = (name) =>
  object('networking.k8s.io/v1', 'Ingress', 'board', { spec: { defaultBackend: { service: { name } } } });
const map = (key, metadata = {}) => object('v1', 'ConfigMap', 'files', { data: { [key]: 'x' } }, metadata);
const reading = (more = {}) =>
  tidb({ env: [{ name: 'A', valueFrom: { secretKeyRef: { name: 'keys', key: 'a', ...more } } }] });
const UNMOUNTED = [{ name: 'log', storageSize: '1Gi' }];
const SUSPENDED = { suspendAction: { suspendStatefulSet: true } };
const AFAR = { namespace: 'reports' };
const WRITE = { url: 'https://metrics.example/write' };
const services = (...names) => cluster({ pd: { mode: 'ms' }, pdms: names.map((name) => ({ name, replicas: 2 })) });

const TLS = { tlsCluster: { enabled: true } };
const issuer = (name, spec, kind = 'Issuer') => object('cert-manager.io/v1', kind, name, { spec });
const certificate = (secretName, name, group = 'cert-manager.io') =>
  object('cert-manager.io/v1', 'Certificate', secretName, { spec: { secretName, issuerRef: { name, group } } });
const SELF = issuer('self', { selfSigned: {} });
const authority = (name, signer = 'self') => [certificate(name, signer), issuer(name, { ca: { secretName: name } })];
const issued = (pd, tikv = pd) => [
  cluster(TLS),
  SELF,
  certificate('orders-pd-cluster-secret', pd),
  certificate('orders-tikv-cluster-secret', tikv),
];
const ENABLED = 'spec.tlsCluster.enabled';
const warning = { severity: 'warning' } as const;

export default {
  'field-ignored': {
    fails: {
      'a time zone in env': { objects: tidb({ env: [{ name: 'TZ', value: 'Asia/Tokyo' }] }), path: 'spec.tidb.env[0]' },
      'probes that the operator does not make': {
        objects: cluster({ pd: { readinessProbe: { type: 'command' } }, tiflash: tiflash({ readinessProbe: {} }) }),
        path: ['spec.pd.readinessProbe.type', 'spec.tiflash.readinessProbe'],
      },
      "Pump's volumes": {
        objects: cluster({ pump: { replicas: 1, additionalVolumes: [{ name: 'a', emptyDir: {} }] } }),
        path: 'spec.pump.additionalVolumes',
      },
      'a volume that is not mounted': {
        objects: tidb({ storageVolumes: UNMOUNTED }),
        path: 'spec.tidb.storageVolumes[0]',
      },
      "the source ranges of PD's load balancer": {
        objects: cluster({ pd: { service: { type: 'LoadBalancer', loadBalancerSourceRanges: ['10.0.0.0/8'] } } }),
        path: 'spec.pd.service.loadBalancerSourceRanges',
      },
      "a monitor's port, TLS and rules": {
        objects: prometheus({
          service: { port: 80 },
          remoteWrite: [{ ...WRITE, tlsConfig: { insecureSkipVerify: true } }],
          config: { ruleConfigRef: { name: 'files', ...AFAR } },
        }),
        path: [
          'spec.prometheus.service.port',
          'spec.prometheus.remoteWrite[0].tlsConfig',
          'spec.prometheus.config.ruleConfigRef.namespace',
        ],
      },
      "PD's own script version": {
        objects: cluster({ startScriptVersion: 'v2', pd: { startUpScriptVersion: 'v1' } }),
        path: 'spec.pd.startUpScriptVersion',
      },
      'microservices with no PD': { objects: joining({ pdms: [{ name: 'tso', replicas: 1 }] }), path: 'spec.pdms' },
    },
    passes: {
      'the same fields where they count': {
        objects: cluster({
          pd: { startUpScriptVersion: 'v1', readinessProbe: { type: 'tcp' } },
          tiproxy: { replicas: 1, env: [{ name: 'TZ', value: 'Asia/Tokyo' }] },
          tidb: {
            readinessProbe: { type: 'command' },
            service: { port: 3306 },
            storageVolumes: UNMOUNTED,
            additionalVolumeMounts: [{ name: 'tidb-log', mountPath: '/log' }],
          },
        }),
      },
    },
  },
  'fails-operator-validation': {
    fails: {
      "a slow log's volume that is not mounted": {
        objects: tidb({ slowLogVolumeName: 'log', storageVolumes: UNMOUNTED }),
        path: 'spec.tidb.slowLogVolumeName',
        says: 'no mountPath',
      },
    },
    passes: {
      "a slow log's volume that is mounted": {
        objects: tidb({ slowLogVolumeName: 'log', storageVolumes: [{ ...UNMOUNTED[0], mountPath: '/log' }] }),
      },
    },
  },
  'referenced-key-missing': {
    fails: {
      'a variable': { objects: [reading(), secret('keys', ['b'])], path: 'spec.tidb.env[0].valueFrom.secretKeyRef' },
      'bootstrap SQL': {
        objects: [tidb({ bootstrapSQLConfigMapName: 'files' }), map('init.sql')],
        path: 'spec.tidb.bootstrapSQLConfigMapName',
      },
      'token keys': {
        objects: [tidb({ tokenBasedAuthEnabled: true }), secret('orders-tidb-auth-token-jwks-secret', ['jwks.json'])],
        path: 'spec.tidb.tokenBasedAuthEnabled',
        ...warning,
      },
      "an initializer's SQL": {
        objects: [initializer({ initSqlConfigMap: 'files' }), map('init.sql')],
        path: 'spec.initSqlConfigMap',
        says: 'has "init.sql", but no key "init-sql"',
      },
      "Prometheus's config, which may read any rules": {
        objects: [
          prometheus({ config: { configMapRef: { name: 'files' }, ruleConfigRef: { name: 'files' } } }),
          map('a.yml'),
        ],
        path: 'spec.prometheus.config.configMapRef',
        ...warning,
      },
      "Prometheus's rules": {
        objects: [prometheus({ config: { ruleConfigRef: { name: 'files' } } }), map('a.yml')],
        path: 'spec.prometheus.config.ruleConfigRef',
        ...warning,
      },
      'a Secret to which a controller may add': {
        objects: [
          reading(),
          object('v1', 'Secret', 'keys', { stringData: { b: 'x' } }, { annotations: { 'example.com/generate': 'a' } }),
        ],
        path: 'spec.tidb.env[0].valueFrom.secretKeyRef',
        ...warning,
      },
      "Grafana's password": {
        objects: [monitor({ grafana: { passwordSecret: { name: 'keys', key: 'a' } } }), secret('keys', ['b'])],
        path: 'spec.grafana.passwordSecret',
      },
      'a ConfigMap in another namespace': {
        objects: [initializer({ initSqlConfigMap: 'files' }), map('init-sql', AFAR)],
        path: 'spec.initSqlConfigMap',
        ...warning,
      },
    },
    passes: {
      'the key': { objects: [reading(), secret('keys', ['a'])] },
      'a key that is filled in later': { objects: [reading({ key: '${KEY}' }), secret('keys', ['b'])] },
      'an optional key': { objects: [reading({ optional: true }), secret('keys', ['b'])] },
      'a Secret that a controller fills': { objects: [reading(), secret('keys', [])] },
      'a Secret that is not in sight': { objects: reading() },
      rules: { objects: [prometheus({ config: { ruleConfigRef: { name: 'files' } } }), map('db.rules.yml')] },
    },
  },
  'certificates-not-trusted': {
    fails: {
      'a self-signed certificate each': { objects: issued('self'), path: ENABLED },
      'two authorities': {
        objects: [...issued('one', 'two'), ...authority('one'), ...authority('two')],
        path: ENABLED,
      },
      'a joined cluster with an authority of its own': {
        objects: [
          ...issued('one'),
          ...authority('one'),
          ...authority('two'),
          joining(TLS),
          certificate('extra-tikv-cluster-secret', 'two'),
        ],
        path: ENABLED,
      },
      'a ClusterIssuer named as an Issuer': {
        objects: [...issued('corp'), issuer('corp', { ca: { secretName: 'corp' } }, 'ClusterIssuer')],
        path: ENABLED,
        ...warning,
      },
    },
    passes: {
      'one authority': { objects: [...issued('one'), ...authority('one')] },
      'two under one root': { objects: [...issued('one', 'two'), ...authority('one'), ...authority('two', 'one')] },
      "TiProxy's own": {
        objects: [
          ...issued('one').slice(1),
          ...authority('one'),
          cluster({ ...TLS, tiproxy: { replicas: 1 } }),
          certificate('orders-tiproxy-cluster-secret', 'self'),
        ],
      },
      "another controller's issuer of the same name": {
        objects: [
          cluster(TLS),
          SELF,
          ...['pd', 'tikv'].map((part) => certificate(`orders-${part}-cluster-secret`, 'self', 'example.com')),
        ],
      },
      'issuers that are not in sight': { objects: issued('one', 'two') },
    },
  },
  'prerequisite-missing': {
    fails: {
      'a cluster that joins itself': {
        objects: cluster({ cluster: { name: 'orders' } }),
        path: 'spec.cluster',
        ...warning,
      },
      'an empty reference': { objects: cluster({ cluster: { name: '' } }), path: 'spec.cluster', ...warning },
      'joining from another namespace': { objects: joining({}, AFAR), path: 'spec.cluster.namespace', ...warning },
      'PD suspended alone': { objects: cluster({ pd: SUSPENDED }), path: 'spec.pd.suspendAction', ...warning },
      "PD's dashboard behind an Ingress": {
        objects: [cluster(), ingress('orders-pd')],
        path: 'spec.pd.enableDashboardInternalProxy',
        ...warning,
      },
      "PD's dashboard from outside": {
        objects: cluster({ pd: { service: { type: 'NodePort' } } }),
        path: 'spec.pd.enableDashboardInternalProxy',
        ...warning,
      },
    },
    passes: {
      'a namesake in another Kubernetes cluster': {
        objects: cluster({ acrossK8s: true, cluster: { name: 'orders' } }),
      },
      'a Service that leads to the other namespace': {
        objects: [joining({}, AFAR), object('v1', 'Service', 'orders-pd', {}, AFAR)],
      },
      'a namespace that is filled in later': { objects: joining({}, { namespace: '${NAMESPACE}' }) },
      'all suspended': { objects: cluster(SUSPENDED) },
      'TiDB suspended alone': { objects: tidb(SUSPENDED) },
      'an Ingress to something else': { objects: [cluster(), ingress('shop')] },
      "PD's proxy": { objects: cluster({ pd: { service: { type: 'NodePort' }, enableDashboardInternalProxy: true } }) },
    },
  },
  'pd-missing': {
    fails: { 'DM with no master': { objects: dm({ master: { replicas: 0 } }), path: 'spec.master.replicas' } },
    passes: { 'DM with no pods': { objects: dm({ master: { replicas: 0 }, worker: { replicas: 0 } }) } },
  },
  'pd-microservices-incomplete': {
    fails: {
      'one service twice': { objects: services('tso', 'tso'), path: 'spec.pdms[1].name', ...warning },
      'no timestamps': { objects: services('scheduling'), path: 'spec.pdms', ...warning },
    },
    passes: { 'both services': { objects: services('tso', 'scheduling') } },
  },
  'tidb-newer-than-storage': {
    fails: {
      'a TiFlash that is held back': {
        objects: cluster({ tiflash: tiflash({ version: 'v8.1.2' }) }),
        path: 'spec.version',
      },
      'older stores that join': {
        objects: [cluster(), joining({ version: 'v8.1.2' })],
        path: 'spec.version',
        says: 'in extra',
      },
    },
    passes: { 'stores of one release that join': { objects: [cluster(), joining()] } },
  },
  'monitor-without-target': {
    fails: {
      'a dashboard and a profiler of a joined cluster': {
        objects: [
          cluster(),
          joining(),
          ...[dashboard, profiler].map((make) => make({ clusters: [{ name: 'extra' }] })),
        ],
        path: ['spec.clusters[0].name', 'spec.clusters[0].name'],
        ...warning,
      },
    },
    passes: { 'those of the cluster with PD': { objects: [cluster(), joining(), dashboard(), profiler()] } },
  },
  'monitor-invalid': {
    fails: {
      'a log level': { objects: prometheus({ logLevel: 'warning' }), path: 'spec.prometheus.logLevel' },
      "capitals in Thanos's log level": {
        objects: monitor({
          prometheus: { version: 'v3.1.0', logLevel: 'INFO' },
          thanos: { baseImage: 'thanosio/thanos', version: 'v0.35.0', logLevel: 'INFO' },
        }),
        path: 'spec.thanos.logLevel',
      },
      "Alertmanager's URL": {
        objects: monitor({ alertmanagerURL: 'http://alertmanager:9093' }),
        path: 'spec.alertmanagerURL',
      },
      'a URL as a host': {
        objects: prometheus({ ingress: { hosts: ['https://metrics.example'] } }),
        path: 'spec.prometheus.ingress.hosts[0]',
      },
      'a remote store': {
        objects: prometheus({
          remoteWrite: [{ url: 'store:9090/write', writeRelabelConfigs: [{ action: 'remove' }] }],
        }),
        path: ['spec.prometheus.remoteWrite[0].url', 'spec.prometheus.remoteWrite[0].writeRelabelConfigs[0].action'],
      },
      'a label with a hyphen': {
        objects: monitor({ externalLabels: { 'k8s-cluster': 'a' } }),
        path: 'spec.externalLabels',
      },
      'a sidecar with no image': {
        objects: monitor({ additionalContainers: [{ name: 'agent' }] }),
        path: 'spec.additionalContainers[0].image',
      },
    },
    passes: {
      'sound texts, and a patch with no image': {
        objects: monitor({
          externalLabels: { k8s_cluster: 'a' },
          additionalContainers: [{ name: 'prometheus' }, { name: 'monitor-initializer' }],
          prometheus: {
            logLevel: 'warn',
            ingress: { hosts: ['*.metrics.example'] },
            remoteWrite: [{ ...WRITE, writeRelabelConfigs: [{ action: 'labeldrop' }] }],
          },
        }),
      },
      "Alertmanager's URL, beside a config file of the user's": {
        objects: monitor({
          alertmanagerURL: 'http://a:9093',
          prometheus: { config: { configMapRef: { name: 'own' } } },
        }),
      },
      'any label with the feature flag of 2.55': {
        objects: monitor({
          externalLabels: { 'a-b': 'a' },
          prometheus: { version: 'v2.55.1', config: { commandOptions: ['--enable-feature=utf8-names'] } },
        }),
      },
      'any label from Prometheus 3': {
        objects: monitor({ externalLabels: { 'a-b': 'a' }, prometheus: { version: 'v3.1.0' } }),
      },
    },
  },
  'initializer-cannot-run': {
    fails: { "MySQL's image": { objects: initializer({ image: 'mysql:8.4' }), path: 'spec.image' } },
    passes: { 'an image with the Python package': { objects: initializer({ image: 'tnir/mysqlclient' }) } },
  },
} satisfies RuleCases;
