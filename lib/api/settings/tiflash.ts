import type { Switch, TiflashProfile } from './tiflash-profile';
import type { AnyValue, Float, Integer, Unsigned } from './values';

/** @strict */
type Folders = readonly string[];

type TiflashStorage = {
  /** Left out, it is the newest that the release can write. 100 and up are for S3. */
  format_version?: Unsigned;
  api_version?: 1 | 2;
  'api-version'?: 1 | 2;
  lazily_init_store?: Switch;
  main?: {
    /** Left out, it is `/data0/db`, `/data1/db` and so on, one for each volume. Add folders, but never take one away. */
    dir?: Folders;
    /** The bytes that each folder may hold. 0 is the whole volume. */
    capacity?: readonly Unsigned[];
  };
  /** Where new data goes first, best on the fastest volumes. */
  latest?: { dir?: Folders; capacity?: readonly Unsigned[] };
  raft?: { dir?: Folders };
  io_rate_limit?: {
    /** The disk bandwidth for reads and writes together. 0 is no limit. */
    max_bytes_per_sec?: Unsigned;
    max_read_bytes_per_sec?: Unsigned;
    max_write_bytes_per_sec?: Unsigned;
    min_bytes_per_sec?: Integer;
    foreground_read_weight?: Unsigned;
    foreground_write_weight?: Unsigned;
    background_read_weight?: Unsigned;
    background_write_weight?: Unsigned;
    auto_tune_sec?: Integer;
    tune_base?: Integer;
    emergency_pct?: Integer;
    high_pct?: Integer;
    medium_pct?: Integer;
  };
  /** Where the data lives under `flash.disaggregated_mode`. */
  s3?: {
    endpoint?: string;
    /** @default "" @dataFormat remove the tables' TiFlash replicas and these pods first, and then add new ones. */
    bucket?: string;
    /** @default "/" */
    root?: string;
    /** Prefer the variable `S3_ACCESS_KEY_ID`, from a Secret. */
    access_key_id?: string;
    /** Prefer the variable `S3_SECRET_ACCESS_KEY`, from a Secret. */
    secret_access_key?: string;
    connection_timeout_ms?: Unsigned;
    request_timeout_ms?: Unsigned;
    max_connections?: Unsigned;
    max_redirections?: Unsigned;
    enable_http_pool?: boolean;
    enable_poco_client?: boolean;
    verbose?: boolean;
  };
  remote?: {
    /** A compute node's copy of what it has read from S3. */
    cache?: {
      dir?: string;
      /** In bytes. */
      capacity?: Unsigned;
      /** @default 0.1 */
      delta_rate?: Float;
      /** @default 0.1 */
      reserved_rate?: Float;
      dtfile_level?: Unsigned;
    };
  };
  /** @until 7.5.0 @successor storage.io_rate_limit.max_bytes_per_sec */
  bg_task_io_rate_limit?: Unsigned;
};

type Flash = {
  service_addr?: string;
  tidb_status_addr?: string;
  /** Makes these pods only write to S3, or only run queries on it. @strict */
  disaggregated_mode?: 'tiflash_write' | 'tiflash_compute' | 'tiflash_storage';
  use_autoscaler?: Switch;
  /** The seconds that running queries get when a pod stops. @since 8.5.4 */
  graceful_wait_shutdown_timeout?: Unsigned;
  compact_log_min_bytes?: Unsigned;
  compact_log_min_gap?: Unsigned;
  /** @until 7.5.0 @successor flash.compact_log_min_gap */
  compact_log_min_period?: Unsigned;
  compact_log_min_rows?: Unsigned;
  eager_gc_log_gap?: Unsigned;
  batch_read_index_timeout_ms?: Unsigned;
  read_index_runner_count?: Unsigned;
  read_index_worker_tick_ms?: Unsigned;
  replica_read_max_thread?: Unsigned;
  wait_index_timeout_ms?: Unsigned;
  wait_region_ready_tick?: Float;
  wait_region_ready_timeout_sec?: Integer;
  random_fail_points?: string;
  /** @decimalPoint */
  overlap_threshold?: Float;
  /** The flags that the proxy starts with. Its other settings are in a file of their own. */
  proxy?: {
    addr?: string;
    'advertise-addr'?: string;
    'engine-addr'?: string;
    'advertise-engine-addr'?: string;
    'status-addr'?: string;
    'advertise-status-addr'?: string;
    config?: string;
    /** @default "/data0/proxy" */
    'data-dir'?: string;
    labels?: string;
    'log-file'?: string;
    'log-level'?: string;
  };
  flash_cluster?: {
    /** The operator still has a container print this file. */
    log?: string;
    /** @until 7.5.0 */
    cluster_manager_path?: string;
    /** @until 7.5.0 */
    master_ttl?: Unsigned;
    /** @until 7.5.0 */
    refresh_interval?: Unsigned;
    /** @until 7.5.0 */
    update_rule_interval?: Unsigned;
  };
};

type TiflashLogger = {
  /** @anyCase */
  level?:
    | 'trace'
    | 'debug'
    | 'info'
    | 'information'
    | 'notice'
    | 'warn'
    | 'warning'
    | 'error'
    | 'critical'
    | 'fatal'
    | 'none';
  log?: string;
  errorlog?: string;
  tracing_log?: string;
  /** When a file is rotated, such as `'100M'`. The units are `K` and `M`. */
  size?: string | Unsigned;
  /** The old files to keep. */
  count?: Unsigned;
  console?: Switch;
  flush?: Switch;
  rotateOnOpen?: Switch;
  use_syslog?: Switch;
  levels?: Record<string, string>;
};

/**
 * TiFlash's settings. It reads most of them as text, so a wrong value is more often misread than refused.
 * @schema
 * @lenient
 */
export type TiflashConfig = {
  storage?: TiflashStorage;
  flash?: Flash;
  logger?: TiflashLogger;
  /** The limits and tuning of queries and storage. `default` is the one in use. */
  profiles?: Record<string, TiflashProfile>;
  default_profile?: string;
  system_profile?: string;
  raft?: {
    pd_addr?: string;
    ignore_databases?: string;
    /** @successor storage.raft.dir */
    kvstore_path?: string;
    /** @until 8.4.0 */
    storage_engine?: string;
  };
  security?: {
    ca_path?: string;
    cert_path?: string;
    key_path?: string;
    /** The common names of the clients that may connect. */
    cert_allowed_cn?: readonly string[];
    /** Keeps users' data out of the log. `marker` needs v8.2. @anyCase */
    redact_info_log?: Switch | 'on' | 'off' | 'marker';
  };
  status?: {
    metrics_port?: Unsigned;
    metrics_addr?: string;
    /** In seconds. */
    metrics_interval?: Integer;
    disable_metrics_tls?: Switch;
  };
  cpu?: { query_cpu_percent?: Integer };

  /** In bytes. Left out, it is 1 GiB. */
  mark_cache_size?: Unsigned;
  /** In bytes. Left out, it is `mark_cache_size`. */
  minmax_index_cache_size?: Unsigned;
  /** In bytes. */
  delta_index_cache_size?: Unsigned;
  /** In bytes. @since 8.4.0 */
  column_cache_long_term_size?: Unsigned;
  /** @since 8.4.0 */
  vec_index_cache_entities?: Unsigned;
  schema_cache_size?: Integer;
  /** Where a query that outgrows its memory spills. */
  tmp_path?: string;
  max_open_files?: Unsigned;
  enable_safe_point_v2?: Switch;
  /** @since 8.5.2 */
  blacklist_file?: string;
  timezone?: string;

  listen_host?: string;
  listen_backlog?: Unsigned;
  listen_reuse_port?: Switch;
  listen_try?: Switch;
  tcp_port?: Unsigned;
  tcp_port_secure?: Unsigned;
  /** In seconds. */
  shutdown_wait_unfinished?: Integer;

  // What TiFlash keeps from ClickHouse.
  application?: { runAsDaemon?: Switch };
  core_dump?: { size_limit?: Unsigned };
  core_path?: string;
  default_database?: string;
  format_schema_path?: string;
  macros?: Record<string, string>;
  pid?: string;
  quotas?: AnyValue;
  umask?: string;
  user_files_path?: string;
  users?: AnyValue;
  users_config?: string;

  /** @successor storage.main.dir */
  path?: string;
  /** @successor storage.latest.dir */
  path_realtime_mode?: Switch;
  /** @successor storage.main.capacity */
  capacity?: string | Unsigned;
  /** @until 8.0.0 */
  uncompressed_cache_size?: Unsigned;
  /** @until 7.5.0 */
  display_name?: string;
  /** @until 7.5.0 */
  http_port?: Unsigned;
  /** @until 7.5.0 */
  https_port?: Unsigned;
  /** @until 7.5.0 */
  interserver_http_port?: Unsigned;
};
