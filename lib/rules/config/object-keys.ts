import { memoized } from '../../core/objects';
import { COPIES_KEY } from '../../model/cluster';
import type { programOf } from '../../model/components';

/** `texts` is a list of text and `labels` a map of text. What is inside `tables`, a list, or a `map` is not listed. */
export type KeyType = 'text' | 'integer' | 'unsigned' | 'float' | 'flag' | 'texts' | 'labels' | 'tables' | 'map';

/** The keys that the operator's frozen types keep of one section of an object, by the type that each must have. */
export interface Section extends Readonly<Partial<Record<KeyType, string>>> {
  readonly sections?: Readonly<Record<string, Section>>;
}

const LOG_FILE: Section = { text: 'filename', integer: 'max-backups max-days max-size', flag: 'log-rotate' };

const PD: Section = {
  text: `auto-compaction-mode auto-compaction-retention-v2 cluster-version election-interval
    initial-cluster-token log-file log-level namespace-classifier quota-backend-bytes tikv-interval
    tso-save-interval`,
  integer: 'lease',
  flag: 'enable-grpc-gateway enable-prevote force-new-cluster',
  map: 'label-property namespace',
  sections: {
    dashboard: {
      text: 'public-path-prefix tidb-cacert-path tidb-cert-path tidb-key-path',
      flag: 'disable-telemetry enable-experimental enable-telemetry internal-proxy',
    },
    log: {
      text: 'format level',
      flag: 'development disable-caller disable-error-verbose disable-stacktrace disable-timestamp',
      sections: { file: LOG_FILE },
    },
    metric: { text: 'address interval job' },
    'pd-server': { text: 'metric-storage', flag: 'use-region-storage' },
    replication: {
      unsigned: COPIES_KEY,
      flag: 'enable-placement-rules strictly-match-label',
      texts: 'location-labels',
    },
    schedule: {
      text: 'max-store-down-time patrol-region-interval split-merge-interval',
      unsigned: `hot-region-cache-hits-threshold hot-region-schedule-limit leader-schedule-limit
        max-merge-region-keys max-merge-region-size max-pending-peer-count max-snapshot-count
        merge-schedule-limit region-schedule-limit replica-schedule-limit`,
      float: 'high-space-ratio low-space-ratio tolerant-size-ratio',
      flag: `disable-location-replacement disable-make-up-replica disable-namespace-relocation
        disable-raft-learner disable-remove-down-replica disable-remove-extra-replica
        disable-replace-offline-replica enable-cross-table-merge enable-one-way-merge`,
      labels: 'schedulers-payload',
      tables: 'schedulers-v2',
    },
    security: { text: 'cacert-path cert-path key-path', texts: 'cert-allowed-cn' },
  },
};

const READ_POOL: Section = {
  text: 'stack-size',
  integer: `high-concurrency low-concurrency max-tasks-per-worker-high max-tasks-per-worker-low
    max-tasks-per-worker-normal normal-concurrency`,
  flag: 'use-unified-pool',
};

const COLUMN_FAMILY: Section = {
  text: `block-cache-size block-size hard-pending-compaction-bytes-limit max-bytes-for-level-base
    max-compaction-bytes soft-pending-compaction-bytes-limit target-file-size-base write-buffer-size`,
  integer: `bloom-filter-bits-per-key compaction-pri compaction-style level0-file-num-compaction-trigger
    level0-slowdown-writes-trigger level0-stop-writes-trigger max-bytes-for-level-multiplier
    max-write-buffer-number min-write-buffer-number-to-merge num-levels prop-keys-index-distance
    prop-size-index-distance read-amp-bytes-per-bit`,
  flag: `block-based-bloom-filter cache-index-and-filter-blocks disable-auto-compactions disable-block-cache
    dynamic-level-bytes enable-doubly-skiplist force-consistency-checks optimize-filters-for-hits
    pin-l0-filter-and-index-blocks use-bloom-filter whole-key-filtering`,
  texts: 'compression-per-level',
  sections: {
    titan: {
      text: `blob-cache-size blob-file-compression blob-run-mode max-gc-batch-size merge-small-file-threshold
        min-blob-size min-gc-batch-size`,
      float: 'discardable-ratio sample-ratio',
      flag: 'gc-merge-rewrite level_merge',
    },
  },
};

const MASTER_KEY: Section = { text: 'access-key endpoint key-id method path region secret-access-key type' };

const SERVER: Section = {
  text: `end-point-request-max-handle-duration grpc-compression-type grpc-keepalive-time
    grpc-keepalive-timeout grpc-memory-pool-quota grpc-stream-initial-window-size
    heavy-load-wait-duration request-batch-wait-duration snap-max-total-size
    snap-max-write-bytes-per-sec status-thread-pool-size`,
  unsigned: `concurrent-recv-snap-limit concurrent-send-snap-limit end-point-batch-row-limit
    end-point-enable-batch-if-possible end-point-recursion-limit end-point-stream-batch-row-limit
    end-point-stream-channel-size grpc-concurrency grpc-concurrent-stream grpc-raft-conn-num
    heavy-load-threshold max-grpc-send-msg-len stats-concurrency`,
  flag: 'enable-request-batch request-batch-enable-cross-command',
  labels: 'labels',
};

/** The sections that TiKV and TiFlash's proxy share. */
const STORE = {
  coprocessor: {
    text: 'region-max-size region-split-size',
    integer: 'batch-split-limit region-max-keys region-split-keys',
    flag: 'split-region-on-table',
  },
  gc: {
    text: 'max-write-bytes-per-sec',
    integer: 'batch-keys',
    flag: 'compaction-filter-skip-version-check enable-compaction-filter',
  },
  import: {
    text: 'import-dir max-prepare-duration region-split-size upload-speed-limit',
    integer: 'max-open-engines num-import-jobs num-import-sst-jobs num-threads stream-channel-window',
  },
  pd: { text: 'retry-interval', integer: 'retry-log-every retry-max-count', texts: 'endpoints' },
  raftdb: {
    text: `bytes-per-sync compaction-readahead-size info-log-dir info-log-max-size info-log-roll-time
      max-manifest-file-size max-total-wal-size stats-dump-period wal-bytes-per-sync wal-dir
      wal-recovery-mode wal-size-limit writable-file-max-buffer-size`,
    integer: 'info-log-keep-log-file-num max-background-jobs max-open-files max-sub-compactions wal-ttl-seconds',
    flag: `allow-concurrent-memtable-write create-if-missing enable-pipelined-write enable-statistics
      use-direct-io-for-flush-and-compaction`,
    sections: { defaultcf: COLUMN_FAMILY },
  },
  raftstore: {
    text: `abnormal-leader-missing-duration apply-yield-duration clean-stale-peer-delay
      cleanup-import-sst-interval consistency-check-interval lock-cf-compact-bytes-threshold
      lock-cf-compact-interval max-leader-missing-duration max-peer-down-duration
      merge-check-tick-interval pd-heartbeat-tick-interval pd-store-heartbeat-tick-interval
      peer-stale-state-check-interval raft-base-tick-interval raft-entry-cache-life-time
      raft-entry-max-size raft-log-gc-size-limit raft-log-gc-tick-interval raft-max-size-per-msg
      raft-reject-transfer-leader-duration raft-store-max-leader-lease region-compact-check-interval
      region-split-check-diff report-region-flow-interval snap-apply-batch-size snap-gc-timeout
      snap-mgr-gc-tick-interval split-region-check-tick-interval store-reschedule-duration`,
    integer: `apply-max-batch-size apply-pool-size leader-transfer-max-log-lag merge-max-log-gap messages-per-tick
      notify-capacity perf-level raft-election-timeout-ticks raft-heartbeat-ticks raft-log-gc-count-limit
      raft-log-gc-threshold raft-max-inflight-msgs region-compact-check-step region-compact-min-tombstones
      region-compact-tombstones-percent store-max-batch-size store-pool-size`,
    flag: `allow-remove-leader apply-early dev-assert hibernate-regions prevote right-derive-when-split
      sync-log use-delete-range`,
  },
  readpool: {
    sections: {
      coprocessor: READ_POOL,
      storage: READ_POOL,
      unified: { text: 'stack-size', integer: 'max-tasks-per-worker max-thread-count min-thread-count' },
    },
  },
  rocksdb: {
    text: `bytes-per-sync compaction-readahead-size info-log-dir info-log-max-size info-log-roll-time
      max-manifest-file-size max-total-wal-size rate-bytes-per-sec stats-dump-period wal-bytes-per-sync
      wal-size-limit writable-file-max-buffer-size`,
    integer: `info-log-keep-log-file-num max-background-jobs max-open-files max-sub-compactions rate-limiter-mode
      wal-recovery-mode wal-ttl-seconds`,
    flag: `auto-tuned create-if-missing enable-pipelined-write enable-statistics
      use-direct-io-for-flush-and-compaction`,
    sections: {
      defaultcf: COLUMN_FAMILY,
      lockcf: COLUMN_FAMILY,
      raftcf: COLUMN_FAMILY,
      titan: { text: 'dirname purge-obsolete-files-period', integer: 'max-background-gc', flag: 'disable-gc enabled' },
      writecf: COLUMN_FAMILY,
    },
  },
  security: {
    text: 'ca-path cert-path cipher-file key-path override-ssl-target',
    texts: 'cert-allowed-cn',
    sections: {
      encryption: {
        text: 'data-encryption-method data-key-rotation-period',
        sections: { 'master-key': MASTER_KEY, 'previous-master-key': MASTER_KEY },
      },
    },
  },
  storage: {
    text: 'reserve-space scheduler-pending-write-threshold',
    integer: 'max-key-size scheduler-concurrency scheduler-notify-capacity scheduler-worker-pool-size',
    sections: {
      'block-cache': {
        text: 'capacity memory-allocator',
        integer: 'num-shard-bits',
        float: 'high-pri-pool-ratio',
        flag: 'shared strict-capacity-limit',
      },
    },
  },
};

const TIKV: Section = {
  text: `log-file log-format log-level log-rotation-size log-rotation-timespan refresh-config-interval
    slow-log-file slow-log-threshold`,
  flag: 'panic-when-unexpected-key-or-data',
  sections: {
    ...STORE,
    backup: { integer: 'num-threads' },
    'pessimistic-txn': { text: 'wait-for-lock-timeout wake-up-delay-duration', flag: 'enabled pipelined' },
    server: SERVER,
  },
};

const TIFLASH_PROXY: Section = {
  text: 'log-file log-level log-rotation-timespan',
  flag: 'panic-when-unexpected-key-or-data',
  sections: { ...STORE, server: { ...SERVER, text: `${SERVER.text} advertise-status-addr engine-addr status-addr` } },
};

const TIDB: Section = {
  text: 'cors lease oom-action socket tmp-storage-path',
  integer: 'lower-case-table-names max-index-length mem-quota-query tmp-storage-quota',
  unsigned: 'delay-clean-table-lock max-server-connections split-region-max-num token-limit',
  flag: `alter-primary-key check-mb4-value-in-utf8 compatible-kill-query enable-batch-dml
    enable-dynamic-config enable-streaming enable-table-lock enable-telemetry
    new_collations_enabled_on_first_bootstrap oom-use-tmp-storage repair-mode run-ddl
    skip-register-to-dashboard split-table treat-old-version-utf8-as-utf8mb4`,
  texts: 'repair-table-list',
  labels: 'labels',
  sections: {
    binlog: { text: 'binlog-socket strategy write-timeout', flag: 'enable ignore-error' },
    experimental: { flag: 'allow-auto-random allow-expression-index' },
    'isolation-read': { texts: 'engines' },
    log: {
      text: 'format level slow-query-file',
      unsigned: 'expensive-threshold query-log-max-len record-plan-in-slow-log slow-threshold',
      flag: 'disable-timestamp enable-error-stack enable-slow-log enable-timestamp',
      sections: { file: LOG_FILE },
    },
    opentracing: {
      flag: 'enable rpc-metrics',
      sections: {
        reporter: { text: 'local-agent-host-port', integer: 'buffer-flush-interval queue-size', flag: 'log-spans' },
        sampler: {
          text: 'sampling-server-url type',
          integer: 'max-operations sampling-refresh-interval',
          float: 'param',
        },
      },
    },
    performance: {
      text: 'bind-info-lease force-priority stats-lease',
      integer: 'committer-concurrency',
      unsigned: `max-memory max-procs max-txn-ttl query-feedback-limit stmt-count-limit txn-entry-count-limit
        txn-total-size-limit`,
      float: 'feedback-probability pseudo-estimate-ratio',
      flag: 'agg-push-down-join cross-join run-auto-analyze tcp-keep-alive',
    },
    'pessimistic-txn': { unsigned: 'max-retry-count', flag: 'enable' },
    plugin: { text: 'dir load' },
    'prepared-plan-cache': { unsigned: 'capacity', float: 'memory-guard-ratio', flag: 'enabled' },
    'proxy-protocol': { text: 'networks', unsigned: 'header-timeout' },
    security: {
      text: 'cluster-ssl-ca cluster-ssl-cert cluster-ssl-key ssl-ca ssl-cert ssl-key',
      flag: 'skip-grant-table',
      texts: 'cluster-verify-cn',
    },
    status: { text: 'metrics-addr', unsigned: 'metrics-interval', flag: 'record-db-qps report-status' },
    'stmt-summary': {
      integer: 'history-size refresh-interval',
      unsigned: 'max-sql-length max-stmt-count',
      flag: 'enable enable-internal-query',
    },
    'tikv-client': {
      text: 'commit-timeout store-liveness-timeout',
      integer: 'max-batch-wait-time store-limit',
      unsigned: `batch-wait-size grpc-connection-count grpc-keepalive-time grpc-keepalive-timeout max-batch-size
        max-txn-time-use overload-threshold region-cache-ttl`,
      sections: {
        'copr-cache': {
          unsigned: 'admission-min-process-ms',
          float: 'admission-max-result-mb capacity-mb',
          flag: 'enable',
        },
      },
    },
    'txn-local-latches': { unsigned: 'capacity', flag: 'enabled' },
  },
};

const USER: Section = { text: 'password profile quota', sections: { networks: { text: 'ip' } } };

const PROFILE: Section = { text: 'load_balancing', integer: 'max_memory_usage readonly use_uncompressed_cache' };

const TIFLASH: Section = {
  text: 'default_profile display_name listen_host path tmp_path',
  integer: `http_port https_port interserver_http_port mark_cache_size minmax_index_cache_size tcp_port
    tcp_port_secure`,
  flag: 'path_realtime_mode',
  sections: {
    application: { flag: 'runAsDaemon' },
    flash: {
      text: 'service_addr tidb_status_addr',
      integer: 'compact_log_min_period',
      float: 'overlap_threshold',
      sections: {
        flash_cluster: {
          text: 'cluster_manager_path log',
          integer: 'master_ttl refresh_interval update_rule_interval',
        },
        proxy: { text: 'addr advertise-addr config data-dir log-file' },
      },
    },
    logger: { text: 'errorlog level log size', integer: 'count' },
    profiles: { sections: { default: PROFILE, readonly: PROFILE } },
    quotas: {
      sections: {
        default: {
          sections: { interval: { integer: 'duration errors execution_time queries read_rows result_rows' } },
        },
      },
    },
    raft: { text: 'kvstore_path pd_addr storage_engine' },
    security: { text: 'ca_path cert_path key_path', texts: 'cert_allowed_cn' },
    status: { integer: 'metrics_port' },
    users: { sections: { default: USER, readonly: USER } },
  },
};

const KEEPALIVE: Section = { integer: 'cnt idle intvl timeout', flag: 'enabled' };

const TLS: Section = {
  text: 'autocert-expire-duration ca cert key min-tls-version',
  integer: 'rsa-key-size',
  flag: 'auto-certs skip-ca',
};

/** TiProxy's own type, as it was before its first release. */
const TIPROXY: Section = {
  text: 'workdir',
  sections: {
    advance: { flag: 'ignore-wrong-namespace' },
    api: { text: 'addr password proxy-protocol user', flag: 'enable-basic-auth' },
    log: {
      text: 'encoder level',
      sections: { 'log-file': { text: 'filename', integer: 'max-backups max-days max-size' } },
    },
    metrics: { text: 'metrics-addr', unsigned: 'metrics-interval' },
    proxy: {
      text: 'addr pd-addrs proxy-protocol server-version',
      integer: 'graceful-wait-before-shutdown',
      unsigned: 'max-connections',
      flag: 'require-backend-tls',
      sections: {
        'backend-healthy-keepalive': KEEPALIVE,
        'backend-unhealthy-keepalive': KEEPALIVE,
        'frontend-keepalive': KEEPALIVE,
      },
    },
    security: { sections: { 'cluster-tls': TLS, 'peer-tls': TLS, 'server-tls': TLS, 'sql-tls': TLS } },
  },
};

/** Pump and NG monitoring are absent: the operator reads their objects whole. */
export const OBJECT_KEYS: Readonly<Partial<Record<ReturnType<typeof programOf>, Section>>> = {
  pd: PD,
  tso: PD,
  scheduling: PD,
  tikv: TIKV,
  tidb: TIDB,
  tiflash: TIFLASH,
  'tiflash-proxy': TIFLASH_PROXY,
  ticdc: { text: 'logFile logLevel timezone', integer: 'gcTTL' },
  tiproxy: TIPROXY,
  'dm-master': {
    text: 'log-file log-format log-level rpc-timeout ssl-ca ssl-cert ssl-key',
    integer: 'rpc-rate-burst',
    float: 'rpc-rate-limit',
    texts: 'cert-allowed-cn',
    sections: { experimental: { flag: 'openapi' } },
  },
  'dm-worker': {
    text: 'log-file log-format log-level ssl-ca ssl-cert ssl-key',
    integer: 'keepalive-ttl',
    texts: 'cert-allowed-cn',
  },
};

/** The keys that the operator writes out under another name. */
export const RENAMED: Readonly<Record<string, string>> = {
  'agg-push-down-join': 'distinct-agg-push-down',
  'auto-compaction-retention-v2': 'auto-compaction-retention',
  'enable-grpc-gateway': 'EnableGRPCGateway',
  'force-new-cluster': 'ForceNewCluster',
  'schedulers-v2': 'schedulers',
  'tikv-interval': 'tick-interval',
  gcTTL: 'gc-ttl',
  logFile: 'log-file',
  logLevel: 'log-level',
  timezone: 'tz',
};

/** The words of a list of keys. */
export const wordsOf = memoized((list: string): readonly string[] => list.trim().split(/\s+/));
