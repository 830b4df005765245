/** The two RocksDB databases of a TiKV store, their column families, and Titan, which keeps large values apart. */
import type { Float, Integer, TikvDuration, TikvSize, Unsigned } from './values';

/** @anyCase */
type Compression = 'no' | 'snappy' | 'zlib' | 'bzip2' | 'lz4' | 'lz4hc' | 'zstd' | 'zstd-not-final' | 'disable';

type ColumnFamily = {
  /** @maximum 33554432 */
  'block-size'?: TikvSize;
  /** @successor storage.block-cache.capacity */
  'block-cache-size'?: TikvSize;
  'disable-block-cache'?: boolean;
  'cache-index-and-filter-blocks'?: boolean;
  'pin-l0-filter-and-index-blocks'?: boolean;
  /** @anyCase */
  'prepopulate-block-cache'?: 'disabled' | 'flush-only';
  /** @anyCase */
  checksum?: 'no' | 'crc32c' | 'xxhash' | 'xxhash64' | 'xxh3';
  /** @maximum 5 */
  'format-version'?: Unsigned;
  'force-consistency-checks'?: boolean;
  'prop-keys-index-distance'?: Unsigned;
  'prop-size-index-distance'?: Unsigned;
  'read-amp-bytes-per-bit'?: Unsigned;

  'use-bloom-filter'?: boolean;
  'block-based-bloom-filter'?: boolean;
  'bloom-filter-bits-per-key'?: Integer;
  'optimize-filters-for-hits'?: boolean;
  'optimize-filters-for-memory'?: boolean;
  'ribbon-filter-above-level'?: Unsigned;
  'whole-key-filtering'?: boolean;

  /** One method for each of the seven levels. */
  'compression-per-level'?: readonly Compression[];
  'bottommost-level-compression'?: Compression;
  'bottommost-zstd-compression-dict-size'?: Integer;
  'bottommost-zstd-compression-sample-size'?: Integer;

  /** The size of one table in memory. There are up to `max-write-buffer-number` of them. */
  'write-buffer-size'?: TikvSize;
  'write-buffer-limit'?: TikvSize;
  'max-write-buffer-number'?: Integer;
  'min-write-buffer-number-to-merge'?: Integer;
  'enable-doubly-skiplist'?: boolean;

  /** @default 7 */
  'num-levels'?: Integer;
  /** @default true @creationOnly put it back, or replace the stores one by one. */
  'dynamic-level-bytes'?: boolean;
  'max-bytes-for-level-base'?: TikvSize;
  'max-bytes-for-level-multiplier'?: Integer;
  'target-file-size-base'?: TikvSize;
  'compaction-style'?: 'level' | 'universal' | 'fifo' | 'none' | (0 | 1 | 2 | 3);
  'compaction-pri'?:
    | 'by-compensated-size'
    | 'oldest-largest-seq-first'
    | 'oldest-smallest-seq-first'
    | 'min-overlapping-ratio'
    | (0 | 1 | 2 | 3);
  'disable-auto-compactions'?: boolean;
  'enable-compaction-guard'?: boolean;
  'compaction-guard-min-output-file-size'?: TikvSize;
  'compaction-guard-max-output-file-size'?: TikvSize;
  'max-compaction-bytes'?: TikvSize;
  'max-compactions'?: Unsigned;
  'periodic-compaction-seconds'?: TikvDuration;
  ttl?: TikvDuration;

  'disable-write-stall'?: boolean;
  'level0-file-num-compaction-trigger'?: Integer;
  'level0-slowdown-writes-trigger'?: Integer;
  'level0-stop-writes-trigger'?: Integer;
  'soft-pending-compaction-bytes-limit'?: TikvSize;
  'hard-pending-compaction-bytes-limit'?: TikvSize;

  titan?: {
    /** Values of this size or more go to Titan. */
    'min-blob-size'?: TikvSize;
    /** `fallback` moves the values back to RocksDB, which must end before Titan is turned off. */
    'blob-run-mode'?: 'normal' | 'read-only' | 'fallback';
    'blob-file-compression'?: 'no' | 'snappy' | 'zlib' | 'bz2' | 'lz4' | 'lz4hc' | 'zstd' | 'zstd-not-final';
    /** @since 8.0.0 */
    'zstd-dict-size'?: TikvSize;
    'blob-cache-size'?: TikvSize;
    /** @since 8.0.0 */
    'shared-blob-cache'?: boolean;
    'discardable-ratio'?: Float;
    'min-gc-batch-size'?: TikvSize;
    'max-gc-batch-size'?: TikvSize;
    'merge-small-file-threshold'?: TikvSize;
    'level-merge'?: boolean;
    'range-merge'?: boolean;
    'max-sorted-runs'?: Integer;
    'gc-merge-rewrite'?: false;
    /** @until 7.5.0 */
    'sample-ratio'?: Float;
  };
};

type Database = {
  /** The threads that compact and flush. TiKV takes at most 10 for each core. */
  'max-background-jobs'?: Integer;
  'max-background-flushes'?: Integer;
  'max-sub-compactions'?: Unsigned;
  /** TiKV exits if the container may not open this many files. */
  'max-open-files'?: Integer;
  'max-manifest-file-size'?: TikvSize;
  'create-if-missing'?: boolean;
  'bytes-per-sync'?: TikvSize;
  'compaction-readahead-size'?: TikvSize;
  'use-direct-io-for-flush-and-compaction'?: boolean;
  'writable-file-max-buffer-size'?: TikvSize;
  'allow-concurrent-memtable-write'?: boolean;
  'enable-pipelined-write'?: boolean;
  'enable-unordered-write'?: boolean;

  /** @default "" @dataFormat keep the folder, or replace the stores one by one. */
  'wal-dir'?: string;
  'wal-bytes-per-sync'?: TikvSize;
  'wal-recovery-mode'?:
    | 'tolerate-corrupted-tail-records'
    | 'absolute-consistency'
    | 'point-in-time'
    | 'skip-any-corrupted-records'
    | (0 | 1 | 2 | 3);
  'wal-size-limit'?: TikvSize;
  'wal-ttl-seconds'?: Unsigned;
  'max-total-wal-size'?: TikvSize;

  'stats-dump-period'?: TikvDuration;
  'info-log-dir'?: string;
  /** @until 8.2.0 @successor log.level */
  'info-log-level'?: 'debug' | 'info' | 'warn' | 'error' | 'fatal';
  /** @until 8.2.0 @successor log.file.max-size */
  'info-log-max-size'?: TikvSize;
  /** @until 8.2.0 @successor log.file.max-backups */
  'info-log-keep-log-file-num'?: Unsigned;
  /** @until 8.2.0 */
  'info-log-roll-time'?: TikvDuration;
  /** @until 7.5.0 */
  'enable-statistics'?: boolean;

  titan?: {
    /** Left out, it is on for stores created by v7.6 or later. */
    enabled?: boolean;
    /** @default "" */
    dirname?: string;
    'disable-gc'?: boolean;
    'max-background-gc'?: Integer;
    'purge-obsolete-files-period'?: TikvDuration;
  };
  defaultcf?: ColumnFamily;
};

export type RaftdbSettings = Database;

export type RocksdbSettings = Database & {
  /** The disk bandwidth that compaction may take. */
  'rate-bytes-per-sec'?: TikvSize;
  'rate-limiter-auto-tuned'?: boolean;
  'rate-limiter-mode'?: 'read-only' | 'write-only' | 'all-io' | (1 | 2 | 3);
  'rate-limiter-refill-period'?: TikvDuration;
  'enable-multi-batch-write'?: boolean;
  /** @since 7.5.2 */
  'track-and-verify-wals-in-manifest'?: boolean;
  /** The memory of all tables that are not yet flushed. */
  'write-buffer-limit'?: TikvSize;
  'write-buffer-flush-oldest-first'?: boolean;
  'write-buffer-stall-ratio'?: Float;
  writecf?: ColumnFamily;
  lockcf?: ColumnFamily;
  raftcf?: ColumnFamily;
  /** @until 7.5.0 @successor rocksdb.rate-limiter-auto-tuned */
  'auto-tuned'?: boolean;
};
