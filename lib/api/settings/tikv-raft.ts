/** TiKV's regions, and their Raft log. */
import type { PerfLevel } from './tikv-server';
import type { Float, TikvDuration, TikvSize, Unsigned } from './values';

type Elections = {
  /** The unit of the keys that count ticks. @default "1s" */
  'raft-base-tick-interval'?: TikvDuration;
  /** @minimum 1 @default 2 */
  'raft-heartbeat-ticks'?: Unsigned;
  /** How long a leader may be silent before an election. @default 10 */
  'raft-election-timeout-ticks'?: Unsigned;
  /** 0 is the election timeout. @default 0 */
  'raft-min-election-timeout-ticks'?: Unsigned;
  /** 0 is twice the election timeout. @default 0 */
  'raft-max-election-timeout-ticks'?: Unsigned;
  /** At least one tick shorter than the election timeout. @default "9s" */
  'raft-store-max-leader-lease'?: TikvDuration;
  'check-leader-lease-interval'?: TikvDuration;
  'renew-leader-lease-advance-duration'?: TikvDuration;
  prevote?: boolean;
  /** Idle regions send no heartbeats, which saves CPU. */
  'hibernate-regions'?: boolean;
  /** @minimum 10 */
  'leader-transfer-max-log-lag'?: Unsigned;
  'max-entry-cache-warmup-duration'?: TikvDuration;
  /** @default "5m" */
  'peer-stale-state-check-interval'?: TikvDuration;
  /** @default "10m" */
  'abnormal-leader-missing-duration'?: TikvDuration;
  /** @default "2h" */
  'max-leader-missing-duration'?: TikvDuration;
  'max-peer-down-duration'?: TikvDuration;
  'check-peers-availability-interval'?: TikvDuration;
  'gc-peer-check-interval'?: TikvDuration;
  'unreachable-backoff'?: TikvDuration;
  /** @until 7.5.0 */
  'raft-reject-transfer-leader-duration'?: TikvDuration;
  /** @until 7.5.0 */
  'clean-stale-peer-delay'?: TikvDuration;
};

type Replication = {
  /** @default "" */
  'raftdb-path'?: string;
  /** The largest write, and so the largest row. @above 0 @maximum 3221225472 */
  'raft-entry-max-size'?: TikvSize;
  /** @above 0 @maximum 3221225472 */
  'raft-max-size-per-msg'?: TikvSize;
  /** @minimum 1 @maximum 16384 */
  'raft-max-inflight-msgs'?: Unsigned;
  'raft-entry-cache-life-time'?: TikvDuration;
  /** @minimum 0 */
  'evict-cache-on-memory-ratio'?: Float;
  'raft-engine-purge-interval'?: TikvDuration;
  'raft-log-compact-sync-interval'?: TikvDuration;
  'raft-log-gc-count-limit'?: Unsigned;
  /** @above 0 */
  'raft-log-gc-size-limit'?: TikvSize;
  /** @minimum 1 */
  'raft-log-gc-threshold'?: Unsigned;
  'raft-log-gc-tick-interval'?: TikvDuration;
  'raft-log-reserve-max-ticks'?: Unsigned;
  /** @since 8.5.4 */
  'raft-read-index-retry-interval-ticks'?: Unsigned;
  /** @since 8.3.0 */
  'raft-write-batch-size-hint'?: TikvSize;
  'raft-write-size-limit'?: TikvSize;
  /** @since 8.3.0 @maximum 0.001 */
  'raft-write-wait-duration'?: TikvDuration;
  /** @since 8.1.0 */
  'max-apply-unpersisted-log-limit'?: Unsigned;
  'max-manual-flush-rate'?: Float;
  'follower-read-max-log-gap'?: Unsigned;
  'request-voter-replicated-index-interval'?: TikvDuration;
  'check-long-uncommitted-interval'?: TikvDuration;
  'long-uncommitted-base-threshold'?: TikvDuration;
  'reactive-memory-lock-tick-interval'?: TikvDuration;
  'reactive-memory-lock-timeout-tick'?: Unsigned;
  'enable-v2-compatible-learner'?: boolean;
  'enable-partitioned-raft-kv-compatible-learner'?: boolean;
  /** @until 7.5.0 */
  'raft-msg-flush-interval'?: TikvDuration;
  /** @until 7.5.0 */
  'sync-log'?: boolean;
};

type Threads = {
  /** The threads that run Raft. @minimum 1 @default 2 */
  'store-pool-size'?: Unsigned;
  'store-low-priority-pool-size'?: Unsigned;
  /** @minimum 1 @maximum 10240 */
  'store-max-batch-size'?: Unsigned;
  'store-reschedule-duration'?: TikvDuration;
  /** The threads that write the Raft log. With 0, those that run Raft do. */
  'store-io-pool-size'?: Unsigned;
  /** @minimum 1 */
  'store-io-notify-capacity'?: Unsigned;
  /** The threads that write committed changes to RocksDB. @minimum 1 @default 2 */
  'apply-pool-size'?: Unsigned;
  'apply-low-priority-pool-size'?: Unsigned;
  /** @minimum 1 @maximum 10240 */
  'apply-max-batch-size'?: Unsigned;
  'apply-reschedule-duration'?: TikvDuration;
  'apply-yield-duration'?: TikvDuration;
  'apply-yield-write-size'?: TikvSize;
  'cmd-batch'?: boolean;
  'cmd-batch-concurrent-ready-max-count'?: Unsigned;
  /** @minimum 1 */
  'future-poll-size'?: Unsigned;
  'io-reschedule-concurrent-max-count'?: Unsigned;
  'io-reschedule-hotpot-duration'?: TikvDuration;
  /** @minimum 1 */
  'local-read-batch-size'?: Unsigned;
  'messages-per-tick'?: Unsigned;
  'notify-capacity'?: Unsigned;
};

type RegionMoves = {
  'split-region-check-tick-interval'?: TikvDuration;
  /** @above 0 */
  'region-split-check-diff'?: TikvSize;
  'right-derive-when-split'?: boolean;
  /** @minimum 0.001 */
  'merge-check-tick-interval'?: TikvDuration;
  /** @default 10 */
  'merge-max-log-gap'?: Unsigned;
  'check-request-snapshot-interval'?: TikvDuration;
  /** @minimum 104857600 @zero */
  'max-snapshot-file-raw-size'?: TikvSize;
  /** @since 7.5.4 @minimum 1 */
  'min-pending-apply-region-count'?: Unsigned;
  'region-worker-tick-interval'?: TikvDuration;
  'snap-apply-batch-size'?: TikvSize;
  'snap-apply-copy-symlink'?: boolean;
  'snap-gc-timeout'?: TikvDuration;
  /** @minimum 1 */
  'snap-generator-pool-size'?: Unsigned;
  'snap-mgr-gc-tick-interval'?: TikvDuration;
  'snap-wait-split-duration'?: TikvDuration;
  /** @successor coprocessor.region-max-size */
  'region-max-size'?: TikvSize;
  /** @successor coprocessor.region-split-size */
  'region-split-size'?: TikvSize;
};

/** @pattern ^\d\d?:\d\d?( .+)?$ */
type TimeOfDay = string;

type Cleaning = {
  'clean-stale-ranges-tick'?: Unsigned;
  'cleanup-import-sst-interval'?: TikvDuration;
  'lock-cf-compact-bytes-threshold'?: TikvSize;
  'lock-cf-compact-interval'?: TikvDuration;
  /** When to compact everything, such as `['03:00 +0000']`. @since 8.0.0 */
  'periodic-full-compact-start-times'?: readonly TimeOfDay[];
  /** @since 8.0.0 */
  'periodic-full-compact-start-max-cpu'?: Float;
  /** @default false */
  'use-delete-range'?: boolean;
  /** @until 8.5.4 @successor gc.auto-compaction.check-interval */
  'region-compact-check-interval'?: TikvDuration;
  /** @until 8.5.4 */
  'region-compact-check-step'?: Unsigned;
  /** @until 8.5.4 @successor gc.auto-compaction.redundant-rows-threshold */
  'region-compact-min-redundant-rows'?: Unsigned;
  /** @until 8.5.4 @successor gc.auto-compaction.redundant-rows-percent-threshold */
  'region-compact-redundant-rows-percent'?: Unsigned;
  /** @until 8.5.4 @successor gc.auto-compaction.tombstones-num-threshold */
  'region-compact-min-tombstones'?: Unsigned;
  /** @until 8.5.4 @successor gc.auto-compaction.tombstones-percent-threshold */
  'region-compact-tombstones-percent'?: Unsigned;
  /** @since 8.0.0 @until 8.5.4 */
  'skip-manual-compaction-in-clean-up-worker'?: boolean;
  /** @until 7.5.0 @successor gc.auto-compaction.bottommost-level-force */
  'check-then-compact-force-bottommost-level'?: boolean;
  /** @until 7.5.0 */
  'check-then-compact-top-n'?: Unsigned;
  /** @until 7.5.0 @successor gc.enable-compaction-filter */
  'compaction-filter-enabled'?: boolean;
};

type Reporting = {
  capacity?: TikvSize;
  'pd-heartbeat-tick-interval'?: TikvDuration;
  'pd-store-heartbeat-tick-interval'?: TikvDuration;
  /** @since 8.0.0 */
  'pd-report-min-resolved-ts-interval'?: TikvDuration;
  /** @until 8.0.0 @successor raftstore.pd-report-min-resolved-ts-interval */
  'report-min-resolved-ts-interval'?: TikvDuration;
  'report-region-buckets-tick-interval'?: TikvDuration;
  'report-region-flow-interval'?: TikvDuration;
  'consistency-check-interval'?: TikvDuration;
  'dev-assert'?: boolean;
  /** TiKV exits when its disk hangs for this long. 0 turns that off. @since 8.5.7 @minimum 30 @zero */
  'disk-hang-timeout'?: TikvDuration;
  'inspect-interval'?: TikvDuration;
  /** @since 7.5.1 */
  'inspect-cpu-util-thd'?: Float;
  /** @since 7.5.5 8.1.2 8.5.0 */
  'inspect-kvdb-interval'?: TikvDuration;
  /** @since 8.5.5 */
  'inspect-network-interval'?: TikvDuration;
  /** @since 8.0.0 @minimum 0 */
  'slow-trend-network-io-factor'?: Float;
  'slow-trend-unsensitive-cause'?: Float;
  'slow-trend-unsensitive-result'?: Float;
  'perf-level'?: PerfLevel;
  'waterfall-metrics'?: boolean;
};

export type RaftstoreSettings = Elections & Replication & Threads & RegionMoves & Cleaning & Reporting;

export type CoprocessorSettings = {
  /** The size of a new region. Left out, it is 256 MiB, or 96 MiB before v8.4. */
  'region-split-size'?: TikvSize;
  /** A region splits at this size. Left out, it is one and a half times `region-split-size`. */
  'region-max-size'?: TikvSize;
  'region-split-keys'?: Unsigned;
  'region-max-keys'?: Unsigned;
  'split-region-on-table'?: boolean;
  'batch-split-limit'?: Unsigned;
  'consistency-check-method'?: 'raw' | 'mvcc';
  'enable-region-bucket'?: boolean;
  'prefer-approximate-bucket'?: boolean;
  /** @default "50MiB" */
  'region-bucket-size'?: TikvSize;
  'region-bucket-merge-size-ratio'?: Float;
  /** @default "750MiB" */
  'region-size-threshold-for-approximate'?: TikvSize;
  /** @until 7.5.0 @successor server.end-point-perf-level */
  'perf-level'?: PerfLevel;
};

export type SplitSettings = {
  /** A region that serves this many reads a second is split. */
  'qps-threshold'?: Unsigned;
  /** A region that serves this many bytes a second is split. */
  'byte-threshold'?: Unsigned;
  'region-cpu-overload-threshold-ratio'?: Float;
  'grpc-thread-cpu-overload-threshold-ratio'?: Float;
  'unified-read-pool-thread-cpu-overload-threshold-ratio'?: Float;
  'detect-times'?: Unsigned;
  'sample-num'?: Unsigned;
  'sample-threshold'?: Unsigned;
  'split-balance-score'?: Float;
  'split-contained-score'?: Float;
  /** @until 7.5.0 */
  'key-threshold'?: Unsigned;
  /** @until 7.5.0 */
  'size-threshold'?: Unsigned;
};

export type RaftEngineSettings = {
  /** @default true */
  enable?: boolean;
  /** A folder on a volume of its own takes the Raft log off the data disk. @default "" */
  dir?: string;
  'spill-dir'?: string;
  /** Left out, it is 15% of the pod's memory limit. */
  'memory-limit'?: TikvSize;
  'batch-compression-threshold'?: TikvSize;
  'compression-level'?: Unsigned;
  /** @default 2 */
  'format-version'?: 1 | 2;
  /** @default "128MiB" */
  'target-file-size'?: TikvSize;
  /** The size of the log at which old files are removed. @default "10GiB" */
  'purge-threshold'?: TikvSize;
  'purge-rewrite-threshold'?: TikvSize;
  'purge-rewrite-garbage-ratio'?: Float;
  /** @default true */
  'enable-log-recycle'?: boolean;
  /** @default false */
  'prefill-for-recycle'?: boolean;
  'prefill-limit'?: TikvSize;
  'recovery-mode'?:
    'absolute-consistency' | 'tolerate-tail-corruption' | 'tolerate-corrupted-tail-records' | 'tolerate-any-corruption';
  'recovery-read-block-size'?: TikvSize;
  'recovery-threads'?: Unsigned;
  /** @until 7.5.0 */
  'bytes-per-sync'?: TikvSize;
};
