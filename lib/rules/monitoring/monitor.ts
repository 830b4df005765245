import { isIP } from 'node:net';
import type { TidbMonitorSpec } from '../../api/tidb/monitor';
import { show } from '../../core/errors';
import { imageTag } from '../../core/image';
import { nameProblem } from '../../core/names';
import { hasToken } from '../../core/tokens';
import { isBelow, parseVersion } from '../../core/version';
import { memberName } from '../../model/names';
import { clusterAt } from '../cluster/family';
import { refused } from '../cluster/validation';
import { isOpen } from '../general/placeholders';
import { at, listed } from '../report';
import { defineRule, type Report } from '../rule';
import { operatorDocs, operatorIssue, operatorSource, VALIDATION_SOURCE } from '../sources';

const MANAGER = operatorSource('pkg/monitor/monitor/monitor_manager.go');
const BUILDER = operatorSource('pkg/monitor/monitor/util.go');

export const monitorWithoutTarget = defineRule({
  id: 'monitor-without-target',
  severity: 'error',
  summary: 'A monitor or a dashboard names no cluster, or one that it cannot look at.',
  cause:
    'With no cluster the operator makes nothing. Without `clusterScoped`, Prometheus may list pods only in its own ' +
    'namespace, and a dashboard calls the PD Service of the cluster that it names. Those two are warnings, since a ' +
    'Role or a Service of your own can mend them.',
  fix: 'list the clusters to scrape.',
  sources: [MANAGER, operatorIssue(4371)],
  kinds: ['TidbMonitor', 'TidbDashboard', 'TidbNGMonitoring'],
  *check(object, { index }) {
    if (object.kind !== 'TidbMonitor') {
      const { metadata, spec } = clusterAt(index, object, object.spec.clusters[0]) ?? {};
      if (
        !spec?.cluster?.name ||
        spec.pd ||
        index.get('Service', metadata?.namespace, memberName(metadata?.name, 'pd'))
      )
        return;
      const fix = `name ${show(spec.cluster.name)}, which it joins.`;
      yield at(
        'spec.clusters[0].name',
        'names a cluster with no PD of its own, so the pod calls a Service that the operator does not make.',
        { severity: 'warning', fix },
      );
      return;
    }
    const { metadata, spec } = object;
    if (!spec.clusters?.length && !spec.dm?.clusters.length)
      yield at('spec.clusters', 'is empty, so no monitor is made.');
    const own = metadata.namespace;
    if (spec.clusterScoped || !own || isOpen(own)) return;
    const outside = [...(spec.clusters ?? []), ...(spec.dm?.clusters ?? [])].find(
      ({ namespace }) => namespace && namespace !== own && !isOpen(namespace),
    );
    if (!outside) return;
    const rest = `is not set, so Prometheus may not list the pods in the namespace ${show(outside.namespace)}.`;
    yield at('spec.clusterScoped', rest, { severity: 'warning', fix: 'set it to true.' });
  },
});

const RETENTION = /^(0|(?=.)(\d+y)?(\d+w)?(\d+d)?(\d+h)?(\d+m)?(\d+s)?(\d+ms)?)$/;
const OWN_FLAGS = [
  'web.enable-admin-api',
  'web.enable-lifecycle',
  'config.file',
  'storage.tsdb.path',
  'storage.tsdb.retention.time',
];

function* prometheusProblems({ prometheus, thanos }: TidbMonitorSpec): Iterable<Report> {
  const { retentionTime, version, remoteWrite, logLevel, disableCompaction, config } = prometheus;
  if (retentionTime !== undefined && !RETENTION.test(retentionTime) && !isOpen(retentionTime)) {
    yield refused(
      'spec.prometheus.retentionTime',
      `is ${show(retentionTime)}`,
      'write whole units, such as "15d" or "12h".',
    );
  }
  if (remoteWrite?.length && version && !/^v?\d+(\.\d+){0,2}([-+][\w.+-]+)?$/.test(version) && !isOpen(version)) {
    const rest = `is ${show(version)}, but remote write needs a release number, so every sync fails.`;
    yield at('spec.prometheus.version', rest, { fix: 'name a release, such as "v2.49.1".' });
  }
  const taken = [
    ...OWN_FLAGS,
    ...(logLevel ? ['log.level'] : []),
    ...(disableCompaction || thanos ? ['storage.tsdb.max-block-duration', 'storage.tsdb.min-block-duration'] : []),
  ];
  for (const [i, option] of config?.commandOptions?.entries() ?? []) {
    const flag = /^\s*--(?:no-)?([\w.-]+)/.exec(option)?.[1] ?? '';
    if (!taken.includes(flag)) continue;
    const rest = `repeats --${flag}, which the operator sets, so Prometheus does not start.`;
    yield at(`spec.prometheus.config.commandOptions[${i}]`, rest, {
      fix: 'remove it, and use the field for it, if any.',
    });
  }
}

const INGRESS_HOST = { test: (host: string) => !isIP(host) && !nameProblem(host.replace(/^\*\./, ''), 'subdomain') };

/** Free text that Prometheus, Thanos or Kubernetes refuses. */
function* textProblems(spec: TidbMonitorSpec): Iterable<Report> {
  const { prometheus, thanos, externalLabels = {}, replicaExternalLabelName } = spec;
  function* check(path: string, text: string | undefined, pattern: typeof INGRESS_HOST, fix: string): Iterable<Report> {
    if (!text || pattern.test(text) || isOpen(text)) return;
    yield at(`spec.${path}`, `has ${show(text)}, which the monitor cannot use.`, { fix });
  }
  for (const [name, level] of Object.entries({ prometheus: prometheus.logLevel, thanos: thanos?.logLevel })) {
    const anyCase = name === 'prometheus' && !isBelow(prometheus.version, 'v3.0.0');
    const levels = new RegExp('^(debug|info|warn|error)(\\s|$)', anyCase ? 'i' : '');
    yield* check(`${name}.logLevel`, level, levels, 'give debug, info, warn or error.');
  }
  for (const name of ['prometheus', 'grafana'] as const) {
    for (const [i, host] of spec[name]?.ingress?.hosts.entries() ?? []) {
      yield* check(`${name}.ingress.hosts[${i}]`, host, INGRESS_HOST, 'give a bare host name in lower case.');
    }
  }
  // The rest goes into the operator's config file, which one of the user's own replaces.
  if (prometheus.config?.configMapRef?.name) return;
  yield* check('alertmanagerURL', spec.alertmanagerURL, /^[^/]*$/, 'give a host and a port, like "alertmanager:9093".');
  for (const [i, { url, writeRelabelConfigs = [] }] of prometheus.remoteWrite?.entries() ?? []) {
    const path = `prometheus.remoteWrite[${i}]`;
    yield* check(`${path}.url`, url, /^(https?:\/\/|\$)/i, 'start it with http:// or https://.');
    for (const [j, { action }] of writeRelabelConfigs.entries()) {
      const actions = /^(replace|(keep|drop)(equal)?|hashmod|label(map|drop|keep)|(low|upp)ercase)$/i;
      yield* check(`${path}.writeRelabelConfigs[${j}].action`, action, actions, 'give an action such as keep or drop.');
    }
  }
  const hasFlag = prometheus.config?.commandOptions?.some((option) => option.includes('utf8-names'));
  if (!isBelow(prometheus.version, hasFlag ? 'v2.55.0' : 'v3.0.0')) return;
  const [name, fix] = [/^[a-z_]\w*$/i, 'use letters, digits and "_" in the name of a label.'];
  for (const label of Object.keys(externalLabels)) yield* check('externalLabels', label, name, fix);
  yield* check('replicaExternalLabelName', replicaExternalLabelName, name, fix);
}

function* imageProblems(spec: TidbMonitorSpec): Iterable<Report> {
  const { prometheus, grafana, reloader, initializer, prometheusReloader, thanos } = spec;
  const all = {
    prometheus,
    grafana,
    reloader,
    initializer,
    prometheusReloader,
    thanos,
    'dm.initializer': spec.dm?.initializer,
  };
  for (const [i, { name, image }] of spec.additionalContainers?.entries() ?? []) {
    if (
      image ||
      /^(prometheus(-config-reloader)?|reloader|thanos-sidecar|grafana|(monitor|dm)-initializer)$/.test(name)
    )
      continue;
    yield at(`spec.additionalContainers[${i}].image`, 'is not set, so Kubernetes refuses the pod.', {
      fix: 'give the image.',
    });
  }
  for (const [name, container] of Object.entries(all)) {
    if (!container) continue;
    const { baseImage, version } = container;
    if (!baseImage || !version) {
      const rest = 'is not set and has no default, so the image is not valid.';
      yield at(`spec.${name}.${baseImage ? 'version' : 'baseImage'}`, rest, { fix: 'set both baseImage and version.' });
    } else if (!hasToken(baseImage) && imageTag(baseImage)) {
      const fix = 'leave only the repository in baseImage.';
      yield at(`spec.${name}.baseImage`, `is ${show(baseImage)}, to which the operator appends ":${version}".`, {
        fix,
      });
    }
  }
}

export const monitorInvalid = defineRule({
  id: 'monitor-invalid',
  severity: 'error',
  summary: 'A setting of a monitor keeps it from running.',
  cause:
    'The operator ignores a monitor with a bad retention time, joins `baseImage` and `version` with no defaults, and ' +
    'appends `commandOptions` to flags of its own, which Prometheus takes only once.',
  fix: 'correct the setting as the finding says.',
  sources: [VALIDATION_SOURCE, BUILDER, operatorDocs('monitor-a-tidb-cluster')],
  kinds: ['TidbMonitor'],
  check: ({ spec }) => [...prometheusProblems(spec), ...textProblems(spec), ...imageProblems(spec)],
});

/** The variables that the operator gives an initializer. One of `envs` with such a name keeps its place in the list. */
function initializerVariables(spec: TidbMonitorSpec, ofDm: boolean): string[] {
  const cluster = spec.clusters?.length ? ['TIDB_ENABLE_BINLOG', 'TIDB_CLUSTER_NAME', 'TIDB_CLUSTER_NAMESPACE'] : [];
  const kubernetes = spec.kubePrometheusURL === undefined ? [] : ['GF_K8S_PROMETHEUS_URL'];
  return [
    ...['PROM_CONFIG_PATH', 'PROM_PERSISTENT_DIR', 'TZ'],
    ...(spec.grafana ? ['GF_PROVISIONING_PATH', 'GF_DATASOURCE_PATH'] : []),
    ...(ofDm
      ? ['DM_CLUSTER_NAME', 'DM_CLUSTER_NAMESPACE', 'DM_VERSION', 'GF_DM_PROMETHEUS_URL']
      : ['GF_TIDB_PROMETHEUS_URL', 'TIDB_VERSION', ...cluster, ...kubernetes]),
  ];
}

export const monitorKeepsRestarting = defineRule({
  id: 'monitor-keeps-restarting',
  severity: 'error',
  summary: "`envs` adds more than one variable to a monitor's initializer.",
  cause:
    'The operator appends them in a random order at each sync. Whenever the order differs, it updates the ' +
    'StatefulSet, and Prometheus restarts.',
  fix: 'add one at most, and put the others in an image of your own.',
  sources: [BUILDER],
  kinds: ['TidbMonitor'],
  *check({ spec }) {
    const initializers = { initializer: spec.initializer, 'dm.initializer': spec.dm?.initializer };
    for (const [field, initializer] of Object.entries(initializers)) {
      const own = initializerVariables(spec, field !== 'initializer');
      const added = Object.keys(initializer?.envs ?? {}).filter((name) => !own.includes(name));
      if (added.length > 1)
        yield at(`spec.${field}.envs`, `adds ${listed(added)}, so the pod restarts again and again.`);
    }
  },
});

/** The operator's YAML writer sorts an underscore before a letter of either case. */
const sortKey = (label: string): string => label.replaceAll('_', '/');

export const monitorReplicasAlike = defineRule({
  id: 'monitor-replicas-alike',
  severity: 'warning',
  summary: "An external label sorts before the one that tells a monitor's pods apart.",
  cause:
    "The command that starts Prometheus fills in the pod's name on the first label's line only. The config reloader " +
    'mends that when the pod starts, but not when Prometheus alone restarts. Thanos or a remote store then takes ' +
    'different pods for one.',
  fix: 'rename the label, or set replicaExternalLabelName to a name that sorts first, such as "_replica".',
  sources: [BUILDER],
  kinds: ['TidbMonitor'],
  *check({ spec }) {
    const { replicas = 1, shards = 1, externalLabels = {} } = spec;
    const { replicaExternalLabelName: replica = 'prometheus_replica' } = spec;
    const isCopied = spec.thanos !== undefined || Boolean(spec.prometheus.remoteWrite?.length);
    if (!isCopied || replicas * shards < 2 || hasToken(replica)) return;
    const earlier = Object.keys(externalLabels).find((label) => sortKey(label) < sortKey(replica));
    if (earlier === undefined) return;
    yield at('spec.externalLabels', `has ${show(earlier)}, so ${replica} can be the same text in every pod.`);
  },
});

export const monitorOfOtherRelease = defineRule({
  id: 'monitor-of-other-release',
  severity: 'warning',
  summary: "A monitor's initializer is of another major release than any of its clusters.",
  cause:
    'That image holds the dashboards and the alert rules. Those that name a metric of another release show nothing, and never fire.',
  fix: "set initializer.version to the cluster's version.",
  sources: [operatorDocs('monitor-a-tidb-cluster')],
  kinds: ['TidbMonitor'],
  *check(monitor, { index }) {
    const { clusters = [], initializer } = monitor.spec;
    const own = parseVersion(initializer.version)?.major;
    const versions = clusters.map((reference) => clusterAt(index, monitor, reference)?.spec.version);
    if (own === undefined || !versions[0] || versions.some((version) => (parseVersion(version)?.major ?? own) === own))
      return;
    yield at(
      'spec.initializer.version',
      `is ${show(initializer.version)}, so its dashboards and alerts are not those of ${versions[0]}.`,
    );
  },
});

export const monitorNotPersistent = defineRule({
  id: 'monitor-not-persistent',
  severity: 'warning',
  summary: 'A monitor keeps its metrics only as long as its pod.',
  cause: 'The history is lost at each restart, unless remote write or Thanos copies it elsewhere.',
  fix: 'set persistent: true, and a size in storage.',
  sources: [BUILDER, operatorDocs('monitor-a-tidb-cluster')],
  kinds: ['TidbMonitor'],
  *check({ spec: { persistent, prometheus, thanos } }) {
    if (persistent || prometheus.remoteWrite?.length || thanos?.objectStorageConfig || thanos?.objectStorageConfigFile)
      return;
    yield at('spec.persistent', 'is not true, so the metrics are lost whenever the pod is replaced.');
  },
});

export const grafanaDefaultPassword = defineRule({
  id: 'grafana-default-password',
  severity: 'warning',
  summary: 'Grafana lets its administrator in with the password "admin".',
  cause:
    'That is the password in the official examples, and the one that Grafana falls back on when it is given none. ' +
    'Any pod can reach its Service, and an administrator can have Grafana call any address in the cluster.',
  fix:
    'set spec.grafana.passwordSecret, or grafana.adminPassword on the construct. Grafana reads it only for a new ' +
    'database, so change the password of a persistent one in Grafana too.',
  sources: [BUILDER, operatorDocs('monitor-a-tidb-cluster')],
  kinds: ['TidbMonitor'],
  *check({ spec: { grafana } }) {
    if (!grafana) return;
    const { envs = {} } = grafana;
    // The operator lets `envs` overrule the Secret, and the Secret overrule `password`.
    if (grafana.passwordSecret && envs.GF_SECURITY_ADMIN_PASSWORD === undefined) return;
    const hasNoLogin = envs.GF_AUTH_DISABLE_LOGIN_FORM === 'true' && envs.GF_AUTH_BASIC_ENABLED === 'false';
    const password = envs.GF_SECURITY_ADMIN_PASSWORD ?? grafana.password;
    if (hasNoLogin || (password && password !== 'admin')) return;
    const field = envs.GF_SECURITY_ADMIN_PASSWORD === undefined ? 'password' : 'envs.GF_SECURITY_ADMIN_PASSWORD';
    const state = password ? 'is "admin"' : 'is not set, which means "admin"';
    yield at(`spec.grafana.${field}`, `${state}, so whoever reaches Grafana can administer it.`);
  },
});
