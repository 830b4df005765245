import type { Float, GoDurationText, Integer, Unsigned } from './values';

/**
 * The settings of a TiCDC server. Those of a changefeed are not among them.
 * @schema
 */
export type TicdcConfig = {
  addr?: string;
  'advertise-addr'?: string;
  /**
   * Tells apart several groups of TiCDC on one database.
   * @pattern ^(?!(owner|capture|task|changefeed|job|meta)$)[a-zA-Z0-9]+(-[a-zA-Z0-9]+)*$
   * @dataFormat changefeeds are stored under this name, so put it back, or create them again under the new one.
   * @default "default"
   */
  'cluster-id'?: string;
  'data-dir'?: string;
  /** The seconds for which a stopped changefeed holds back garbage collection, and so can still resume. */
  'gc-ttl'?: Integer;
  /** The time zone in which timestamps are written. */
  tz?: string;
  'capture-session-ttl'?: Integer;
  /** @above 0 */
  'owner-flush-interval'?: GoDurationText;
  /** @above 0 */
  'processor-flush-interval'?: GoDurationText;
  /** In bytes. */
  'gc-tuner-memory-threshold'?: Unsigned;
  /** Runs TiCDC's new architecture. @since 8.5.4 */
  newarch?: boolean;
  /** The share of the memory that TiCDC aims to stay within. Needs `newarch`. @since 8.5.4 */
  'memory-limit-percentage'?: Float;
  /** @until 7.5.0 */
  'per-table-memory-quota'?: Unsigned;
  /** @until 7.5.0 */
  'max-memory-percentage'?: Integer;
  'log-file'?: string;
  /** @anyCase */
  'log-level'?: 'debug' | 'info' | 'warn' | 'warning' | 'error' | 'dpanic' | 'panic' | 'fatal' | '';
  log?: {
    'error-output'?: string;
    file?: { 'max-size'?: Integer; 'max-days'?: Integer; 'max-backups'?: Integer };
  };
  security?: {
    'ca-path'?: string;
    'cert-path'?: string;
    'key-path'?: string;
    'cert-allowed-cn'?: readonly string[];
    /** @since 7.6.0 */
    mtls?: boolean;
    /** @since 8.0.0 */
    'client-user-required'?: boolean;
    /** @since 8.0.0 */
    'client-allowed-user'?: readonly string[];
    /** Needs `newarch`. @since 8.5.6 @anyCase @lenient */
    'redact-info-log'?: boolean | 'on' | 'off' | 'marker';
  };
  sorter?: {
    /** @minimum 8 */
    'cache-size-in-mb'?: Unsigned;
    /** @until 7.5.0 @successor data-dir */
    'sort-dir'?: string;
    /** @until 7.5.0 @successor sorter.cache-size-in-mb */
    'max-memory-percentage'?: Integer;
    /** @until 7.5.0 */
    'max-memory-consumption'?: Unsigned;
    /** @until 7.5.0 */
    'chunk-size-limit'?: Unsigned;
    /** @until 7.5.0 */
    'num-concurrent-worker'?: Integer;
    /** @until 7.5.0 */
    'num-workerpool-goroutine'?: Integer;
  };
  'kv-client'?: {
    'enable-multiplexing'?: boolean;
    'worker-concurrent'?: Unsigned;
    'grpc-stream-concurrent'?: Unsigned;
    'frontier-concurrent'?: Unsigned;
    /** @since 7.5.2 8.0.0 */
    'advance-interval-in-ms'?: Unsigned;
    'worker-pool-size'?: Integer;
    /** @minimum 1 */
    'region-scan-limit'?: Integer;
    /** @above 0 */
    'region-retry-duration'?: GoDurationText;
  };
  debug?: TicdcDebug;
};

type TicdcDebug = {
  /** @until 8.0.0 */
  'enable-kv-connect-backoff'?: boolean;
  db?: {
    count?: Integer;
    'max-open-files'?: Integer;
    'block-size'?: Integer;
    'writer-buffer-size'?: Integer;
    compression?: 'none' | 'snappy';
    'write-l0-pause-trigger'?: Integer;
    'compaction-l0-trigger'?: Integer;
  };
  messages?: {
    /** @maximum 10 */
    'client-max-batch-interval'?: GoDurationText;
    'client-max-batch-size'?: Integer;
    'client-max-batch-count'?: Integer;
    'client-retry-rate-limit'?: Float;
    'server-max-pending-message-count'?: Integer;
    /** @maximum 10 */
    'server-ack-interval'?: GoDurationText;
    /** @maximum 32 */
    'server-worker-pool-size'?: Integer;
    /** @minimum 0 */
    'max-recv-msg-size'?: Integer;
    'keep-alive-time'?: GoDurationText;
    'keep-alive-timeout'?: GoDurationText;
  };
  scheduler?: {
    /** @minimum 1 */
    'heartbeat-tick'?: Integer;
    /** @minimum 1 */
    'collect-stats-tick'?: Integer;
    /** @minimum 1 */
    'max-task-concurrency'?: Integer;
    /** @above 1 */
    'check-balance-interval'?: GoDurationText;
    /** @minimum 1 */
    'add-table-batch-size'?: Integer;
    /** @since 8.5.7 */
    'balance-move-batch-size'?: Integer;
  };
  /** @since 7.5.1 */
  puller?: {
    'enable-resolved-ts-stuck-detection'?: boolean;
    'resolved-ts-stuck-interval'?: GoDurationText;
    /** @since 8.0.0 */
    'log-region-details'?: boolean;
    /** @since 8.5.4 */
    'pending-region-request-queue-size'?: Integer;
  };
  /** @since 7.6.0 */
  'cdc-v2'?: {
    enable?: boolean;
    'meta-store'?: { uri?: string; 'ssl-ca'?: string; 'ssl-cert'?: string; 'ssl-key'?: string };
  };
  /** @since 8.5.4 @lenient */
  'event-service'?: {
    'scan-task-queue-size'?: Integer;
    'scan-limit-in-bytes'?: Integer;
    'dml-event-max-rows'?: Integer;
    'dml-event-max-bytes'?: Integer;
    'enable-remote-event-service'?: boolean;
  };
  /** @since 8.5.4 @lenient */
  'event-store'?: {
    'compression-threshold'?: Integer;
    /** @since 8.5.5 */
    'enable-data-sharing'?: boolean;
    /** @since 8.5.6 */
    'enable-zstd-compression'?: boolean;
  };
  /** @since 8.5.4 @lenient */
  'schema-store'?: { 'enable-gc'?: boolean; 'ignore-ddl-commit-ts'?: readonly Unsigned[] };
};
