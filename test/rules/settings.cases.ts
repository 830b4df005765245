import { makeToken } from '../../lib/core/tokens';
import type { RuleCases } from './support/cases';
import { cluster, dm, tiflash } from './support/fixtures';

/** A cluster in which one component has this `config`. */
const of = (name: string, config, version = name === 'tiproxy' ? 'v1.3.2' : 'v8.5.5', more = {}) =>
  name === 'tiflash' || name === 'proxy'
    ? cluster({ tiflash: tiflash({ version, config: { [name === 'proxy' ? name : 'config']: config } }) })
    : cluster({ [name]: { replicas: 3, version, config, ...more } });

const pathOf = (name: string) =>
  ({ tiflash: 'spec.tiflash.config.config', proxy: 'spec.tiflash.config.proxy' })[name] ?? `spec.${name}.config`;

/** Cases by their own text. Each is a component, its config, what the finding says, and a release. */
const failing = (severity: 'error' | 'warning', rows) =>
  Object.fromEntries(
    rows.map(([name, config, says, version]) => [
      `${name} ${version ?? ''} ${JSON.stringify(config)}`,
      { objects: of(name, config, version), path: pathOf(name), says, severity },
    ]),
  );

const passing = (rows) =>
  Object.fromEntries(
    rows.map(([name, config, version]) => [
      `${name} ${version ?? ''} ${JSON.stringify(config)}`,
      { objects: of(name, config, version) },
    ]),
  );

const change = (name: string, from, to) => ({ before: of(name, from), after: of(name, to) });

const ENCRYPTED = '[security.encryption]\ndata-encryption-method = "aes128-ctr"\n[security.encryption.master-key]';
const MISSPELT = '[replication]\nlocation-label = ["zone"]\nisolation-level = "zone"';

export default {
  'config-invalid-value': {
    fails: {
      ...failing('error', [
        ['pd', '[schedule]\nmax-store-down-time = 30', 'max-store-down-time to 30, so PD does not start. give a dur'],
        ['pd', '[schedule]\nmax-store-down-time = "1d"', 'in units up to hours'],
        ['pd', { schedule: { 'max-store-down-time': '1d' } }, 'in units up to hours'],
        ['pd', '[schedule]\nlow-space-ratio = 80.0', 'to 80.0, so PD does not start. give a number without quotes, at'],
        ['pd', '[replication]\nlocation-labels = "zone,host"', 'give a list'],
        ['pd', '[replication]\nlocation-labels = ["a b", "c d"]', '"a b"'],
        ['pd', '[Replication]\nMax-Replicas = "3"', 'whole number'],
        ['pd', '[log]\nlevel = "warning"', '"warn"'],
        ['pd', 'log = "warn"', 'give a section'],
        ['pd', 'log-level = "verbose"', '"warn"'],
        ['pd', 'lease = -1', 'at least 0'],
        ['pd', 'quota-backend-bytes = 8', 'above 16384 bytes'],
        ['pd', 'max-request-bytes = 150', 'at least 256'],
        ['pd', 'initial-cluster-state = "old"', '"new"'],
        ['pd', { 'tikv-interval': '1d' }, 'sets tick-interval to "1d"'],
        ['ticdc', { logLevel: 'verbose' }, '"warn"'],
        ['tikv', { server: { 'status-thread-pool-size': '2' } }, 'whole number'],
        ['tikv', { rocksdb: { defaultcf: { 'block-size': '64Ki' } } }, 'give a size'],
        ['pd', '[schedule.store-limit.1]\nadd-peer = 15.0', 'cannot read it from a file'],
        ['tikv', '[storage.block-cache]\ncapacity = "8Gi"', '"8GiB"'],
        ['tikv', '[storage.block-cache]\ncapacity = "8gb"', 'letter case'],
        ['tikv', '[storage]\nttl-check-poll-interval = "30m1h"', 'largest unit first'],
        ['tikv', '[storage]\napi-version = 3', 'give 1 or 2.'],
        ['tikv', '[storage]\nmax-key-size = -1', 'or a sign'],
        ['tikv', '[gc]\nenable-compaction-filter = "true"', 'true or false'],
        ['tikv', '[pessimistic-txn]\nwait-for-lock-timeout = 0', 'above 0s'],
        ['tidb', '[log]\nslow-threshold = "300ms"', 'whole number'],
        ['tiflash', '[storage.raft]\ndir = "/data0/kvstore"', 'so TiFlash does not start. give a list'],
        ['proxy', '[raftstore]\nsnap-handle-pool-size = 2.0', "TiFlash's proxy"],
        ['ticdc', '[sorter]\ncache-size-in-mb = 4', 'at least 8'],
        ['ticdc', 'owner-flush-interval = "0s"', 'owner-flush-interval'],
        ['ticdc', 'processor-flush-interval = "0s"', 'processor-flush-interval'],
        ['ticdc', 'log-level = "verbose"', '"debug"'],
        ['tiproxy', '[proxy]\nproxy-protocol = "v1"', 'give "v2".'],
      ]),
      ...failing('warning', [
        ['pd', '[schedule]\nmax-store-down-time = 30', 'may refuse', 'v7.1.5'],
        ['pd', '[schedule]\nmax-store-down-time = 30', 'may refuse', 'nightly'],
        ['pd', '[log]\nlevel = "warning"', '"warn"', 'v7.5.1'],
        ['pd', 'log-level = "verbose"\n[log]\nlevel = "warn"', 'may refuse'],
        ['pd', '[schedule]\nleader-schedule-limit = -1', 'or a sign'],
        ['pd', '[replication-mode]\nreplication-mode = "sync"', '"majority"'],
        ['tiflash', 'mark_cache_size = "1GiB"', 'whole number'],
        ['ticdc', 'gc-ttl = "24h"', 'whole number'],
      ]),
    },
    passes: passing([
      ['pd', 'quota-backend-bytes = "8Gi"\ntso-save-interval = 0\n[log]\nlevel = "WARN"'],
      ['pd', `[schedule]\nmax-store-down-time = "${makeToken(1)}"`],
      ['pd', { replication: { 'strictly-match-label': 'which the operator cannot decode' } }],
      ['ticdc', { gcTTL: 'nor this' }],
      ['pd', 'quota-backend-bytes = 0\nlease = 0'],
      ['pd', { 'pd-server': { 'key-type': 'dropped by the operator' } }],
      ['pd', '[schedule]\npatrol-region-worker-count = 99', 'v8.1.2'],
      ['pd', '[security]\ncert-allowed-cn = "has a rule of its own"'],
      ['tikv', '[storage]\nreserve-space = 0\nttl-check-poll-interval = "1d12h"\ngc-ratio-threshold = 1'],
      ['tikv', '[storage.block-cache]\ncapacity = "1.5 GB"\n[pessimistic-txn]\nwait-for-lock-timeout = 1000'],
      ['tiproxy', '[proxy.frontend-keepalive]\nidle = "1m"\nintvl = 5000000000'],
    ]),
  },
  'config-fails-startup': {
    fails: {
      ...failing('error', [
        ['pd', '[schedule]\nhigh-space-ratio = 0.85', 'to 0.85, and leaves schedule.low-space-ratio at 0.8'],
        ['pd', '[replication]\nlocation-labels = ["host"]\nisolation-level = "zone"', 'add the isolation-level'],
        ['pd', '[schedule]\nenable-make-up-replica = true\ndisable-make-up-replica = true', 'remove disable-'],
        ['pd', '[pd-server]\ndashboard-address = "pd-0:2379"', 'URL of one PD'],
        ['pd', '[pd-server]\ntrace-region-flow = false', 'flow-round-by-digit', 'v8.5.1'],
        ['pd', 'election-interval = "1s"', 'five times'],
        ['pd', '[log.file]\nfilename = "/var/lib/pd/log/pd.log"', 'outside the data folder'],
        ['pd', '[security]\nredact-info-log = "marker"', 'needs v8.3', 'v8.1.2'],
        ['pd', 'auto-compaction-retention = "1d"', 'in units up to hours'],
        ['pd', { 'auto-compaction-retention-v2': '1d' }, 'in units up to hours'],
        ['pd', 'tick-interval = "100us"', '"1ms"'],
        ['pd', '[security]\ncert-path = "/var/lib/pd/tls.crt"', 'turn on TLS'],
        ['pd', '[security.encryption]\ndata-key-rotation-period = "-1h"', 'above 0'],
        ['pd', `${ENCRYPTED}\ntype = "file"`, "master key's path"],
        ['pd', MISSPELT, 'for "replication.location-label", did you mean "location-labels"?'],
        ['ticdc', { gcTTL: 0 }, 'gc-ttl to 0'],
        ['ticdc', '[security]\nredact-info-log = true', 'without newarch', 'v8.5.6'],
        ['pd', 'join = "http://other:2379"', 'flag'],
        ['ticdc', 'gc-ttl = 0', 'seconds'],
        ['ticdc', '[security]\nclient-user-required = true', 'client-allowed-user'],
        ['ticdc', 'memory-limit-percentage = 0.7', 'newarch'],
        ['tiproxy', '[proxy]\nconn-buffer-size = 32', '1024'],
        ['tiproxy', '[ha]\nvirtual-ip = "10.0.1.10"\ninterface = "eth0"', 'length of the prefix'],
      ]),
      ...failing('warning', [
        ['pd', '[schedule]\nhigh-space-ratio = 0.85', 'may not start', 'v6.5.0'],
        ['pd', 'initial-cluster-state = "existing"', 'none to join'],
      ]),
    },
    passes: {
      ...passing([
        ['pd', '[schedule]\nhigh-space-ratio = 0.85\nlow-space-ratio = 0.9'],
        ['pd', '[schedule]\nhigh-space-ratio = 85.0'],
        ['pd', '[security]\nredact-info-log = "marker"', 'v8.3.0'],
        ['pd', '[security]\nredact-info-log = "wrong anyway"', 'v8.1.2'],
        ['pd', 'auto-compaction-retention = "24"'],
        ['pd', 'auto-compaction-retention = "1h30m"'],
        ['pd', '[replication]\nLocation-Labels = ["zone"]\nisolation-level = "zone"'],
        ['pd', { schedule: { 'low-space-ration': 0.95, 'high-space-ratio': 0.9 } }],
        ['tiproxy', { proxy: { 'conn-buffer-size': 10 } }],
        ['tiproxy', '[ha]\nvirtual-ip = "10.0.1.10/24"\ninterface = "eth0"'],
        ['tiproxy', '[ha]\nvirtual-ip = "10.0.1.10"'],
        ['tiproxy', '[ha]\nvirtual-ip = "${VIP}"\ninterface = "eth0"'],
        ['tiproxy', '[ha]\nvirtual-ip = "10.0.1.10"\ninterface = "eth0"', 'v1.1.0'],
        ['tidb', { 'isolation-read': { engines: [] } }],
        ['tikv', { rocksdb: { defaultcf: { 'compression-per-level': [] } } }],
        ['pd', '[pd-server]\ntrace-region-flow = false', 'v8.5.0'],
        ['pd', '[replication]\nisolation-level = "${LEVEL}"\n[pd-server]\ndashboard-address = "${URL}"'],
        ['pd', '[replication]\nlocation-labels = ["${LABEL}"]\nisolation-level = "zone"'],
        ['ticdc', 'newarch = true\nmemory-limit-percentage = 0.7'],
      ]),
      'a log beside the data folder': {
        objects: of('pd', '[log.file]\nfilename = "/var/lib/pd/log/pd.log"', 'v8.5.5', { dataSubDir: 'data' }),
      },
    },
  },
  'config-unknown-key': {
    fails: {
      ...failing('error', [
        ['ticdc', 'gc_ttl = 3600', 'so it does not start. did you mean "gc-ttl"?'],
        ['ticdc', 'newarch = true', 'upgrade to v8.5.4', 'v8.5.3'],
      ]),
      ...failing('warning', [
        ['tikv', '[raft-store]\na = 1', '"raftstore"'],
        ['tikv', '[storage.block-cache]\ncapcity = "1GB"', '"storage.block-cache.capcity"'],
        ['tikv', '[storage.block-cache]\ncapcity = "1GB"', '"capacity"', 'nightly'],
        ['tikv', '[Storage]', '"storage"'],
        ['pd', 'max-replicas = 3', 'write max-replicas under [replication].'],
        ['pd', '"replication.max-replicas" = 3', 'write max-replicas under [replication].'],
        ['pd', '[log]\nlease = 3', 'above the first [section]'],
        ['pd', '[schedule]\nturbo = true', 'not a setting of PD'],
        ['pd', '[controller]\nltb-token-rpc-max-delay = "1s"', 'upgrade to v7.5.3', 'v7.5.2'],
        ['pd', '[controller]\nltb-token-rpc-max-delay = "1s"', 'upgrade to v8.1.1', 'v8.0.0'],
        ['tiflash', '[loger]', '"logger"'],
        ['ticdc', '[debug]\nturbo = true', 'not a setting of TiCDC.'],
        ['ticdc', 'turbo = true', 'not a setting of TiCDC.', 'v8.5.9'],
      ]),
      'a slip in a program without types': {
        objects: dm({ master: { config: 'log-levle = "warn"' } }),
        path: 'spec.master.config',
        severity: 'warning',
      },
    },
    passes: passing([
      ['tidb', 'token-limit = 10\n[instance]\nmax_connections = 1'],
      ['tiflash', 'delta_index_cache_size = 0'],
      ['pd', MISSPELT],
      ['pd', 'Lease = 3\n[labels]\nanything = "goes"'],
      ['pd', '[schedule]\nturbo = true', 'v9.0.0'],
      ['pd', '[controller]\nltb-token-rpc-max-delay = "1s"', 'v7.5.3'],
      ['ticdc', 'newarch = true\nmemory-limit-percentage = 0.7'],
    ]),
  },
  'config-key-removed': {
    fails: failing('warning', [
      ['pd', '[schedule]\ndisable-raft-learner = true', 'no longer works in PD v8.5.5. remove it.'],
      ['tidb', 'mem-quota-query = 1', 'SET GLOBAL tidb_mem_quota_query'],
      ['tidb', { 'mem-quota-query': 1 }, 'SET GLOBAL tidb_mem_quota_query'],
      ['tidb', '[prepared-plan-cache]\nenabled = true', 'SET GLOBAL tidb_enable_prepared_plan_cache'],
      ['tiproxy', '[proxy]\nrequire-backend-tls = true', 'set security.require-backend-tls instead.'],
      ['tiproxy', '[metrics]\nmetrics-addr = "a"\nmetrics-interval = 1', 'sets metrics,'],
    ]),
    passes: passing([
      ['pd', 'log-level = "warn"'],
      ['ticdc', '[debug]\nenable-kv-connect-backoff = true', 'v7.5.7'],
    ]),
  },
  'config-moves-listener': {
    fails: {
      ...failing('error', [
        ['tidb', '[status]\nstatus-port = 10081', 'port 10080'],
        ['tidb', '[status]\nstatus-host = "127.0.0.1"', 'healthy'],
        ['tidb', '[status]\nreport-status = false', 'healthy'],
        ['tidb', 'port = 3306', 'Service'],
        ['proxy', '[server]\nstatus-addr = "0.0.0.0:20293"', 'port 20292'],
        ['tiproxy', '[proxy]\naddr = "0.0.0.0:3306"', 'port 6000'],
      ]),
      ...failing('warning', [['tiflash', '[status]\nmetrics_port = 9000', 'metrics']]),
      'a port that a sidecar may take over': {
        objects: of('tidb', 'port = 4001', 'v8.5.5', { additionalContainers: [{ name: 'proxy', image: 'proxy' }] }),
        path: 'spec.tidb.config',
        severity: 'warning',
      },
    },
    passes: passing([
      ['tidb', 'port = 4000\n[status]\nstatus-port = 10080\nstatus-host = "::"\nreport-status = true'],
      ['tiproxy', '[proxy]\naddr = "[::]:6000"'],
    ]),
  },
  'config-fixed-at-creation': {
    fails: {
      "TiKV's engine": {
        ...change('tikv', {}, '[storage]\nengine = "partitioned-raft-kv"'),
        path: 'spec.tikv.config',
        says: 'changes storage.engine from its default to "partitioned-raft-kv"',
      },
      'a section that PD keeps its own copy of': {
        ...change('pd', '[pd-server]\nmetric-storage = "http://a"', undefined),
        path: 'spec.pd.config',
        says: 'pd-ctl',
      },
    },
    passes: {
      'a default that is spelled out': change('tikv', '', '[storage]\nengine = "raft-kv"'),
      'the same duration': change('pd', '', '[pd-server]\nmax-gap-reset-ts = "1440m"'),
      'a key that the operator drops': change('tikv', {}, { storage: { engine: 'partitioned-raft-kv' } }),
      'a section with a rule of its own': change('pd', '', '[replication]\nmax-replicas = 5'),
    },
  },
  'config-changes-data-format': {
    fails: {
      "TiCDC's cluster id": { ...change('ticdc', undefined, 'cluster-id = "east"'), path: 'spec.ticdc.config' },
    },
    passes: { 'a new component': { before: cluster(), after: of('ticdc', 'cluster-id = "east"') } },
  },
} satisfies RuleCases;
