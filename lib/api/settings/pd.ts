import type { AnyValue, Float, GoDurationText, Integer, PdSize, Unsigned } from './values';

/**
 * PD's settings.
 * @schema
 * @decimalPoint
 */
export type PdConfig = {
  name?: string;
  'data-dir'?: string;
  'client-urls'?: string;
  'peer-urls'?: string;
  'advertise-client-urls'?: string;
  'advertise-peer-urls'?: string;
  'initial-cluster'?: string;
  'initial-cluster-state'?: 'new' | 'existing' | '';
  'initial-cluster-token'?: string;
  join?: string;
  /** PD works this out from the stores, and cannot read it from a file. */
  'cluster-version'?: never;
  /** The seconds for which a leader that has gone silent stays the leader. @minimum 0 @maximum 9000000000 */
  lease?: Integer;
  'tick-interval'?: GoDurationText;
  /** At least five times `tick-interval`. @maximum 50 */
  'election-interval'?: GoDurationText;
  'enable-prevote'?: boolean;
  /** The size at which PD's own database stops taking writes. @above 16384 @zero */
  'quota-backend-bytes'?: PdSize;
  /** @minimum 256 */
  'max-request-bytes'?: Unsigned;
  'auto-compaction-mode'?: 'periodic' | 'revision' | '';
  /** A duration such as `'1h'`, or a whole number of hours or revisions. */
  'auto-compaction-retention'?: string;
  'enable-local-tso'?: boolean;
  'tso-save-interval'?: GoDurationText;
  /** A shorter one gives more timestamps each second, for more CPU. */
  'tso-update-physical-interval'?: GoDurationText;
  'tso-proxy-recv-from-client-timeout'?: GoDurationText;
  'max-concurrent-tso-proxy-streamings'?: Integer;
  labels?: Record<string, string>;
  /** @successor log.file.filename */
  'log-file'?: string;
  /** @successor log.level */
  'log-level'?: PdLogLevel;
  log?: PdLog;
  metric?: { job?: string; address?: string; interval?: GoDurationText };
  security?: PdSecurity;
  /** How regions are moved. PD reads this section at its first start only. */
  schedule?: PdSchedule;
  /** Where the copies of a region go. PD reads this section at its first start only. */
  replication?: {
    /** The number of copies of each region. */
    'max-replicas'?: Unsigned; // eslint-disable-line no-restricted-syntax -- a type cannot import the model
    /**
     * The store labels that copies are spread over, the widest first, such as `['zone', 'host']`.
     * @pattern ^[$]?[A-Za-z0-9]([-A-Za-z0-9_./]*[A-Za-z0-9])?$
     */
    'location-labels'?: readonly string[];
    /** One of `location-labels`. No two copies share a value of it, even if a region then has too few. */
    'isolation-level'?: string;
    'strictly-match-label'?: boolean;
    'enable-placement-rules'?: boolean;
    'enable-placement-rules-cache'?: boolean;
  };
  /** @creationOnly make the same change with `pd-ctl config set`. */
  'pd-server'?: PdServer;
  /** @creationOnly make the same change with `pd-ctl config set replication-mode`. */
  'replication-mode'?: {
    /** @anyCase @lenient @default "majority" */
    'replication-mode'?: 'majority' | 'dr-auto-sync' | 'dr_auto_sync';
    'dr-auto-sync'?: {
      'label-key'?: string;
      primary?: string;
      dr?: string;
      'primary-replicas'?: Integer;
      'dr-replicas'?: Integer;
      /** @default "1m" */
      'wait-store-timeout'?: GoDurationText;
      /** @since 7.5.5 7.6.0 */
      'wait-recover-timeout'?: GoDurationText;
      /** @default false */
      'pause-region-split'?: boolean;
    };
  };
  /** @creationOnly make the same change with `pd-ctl config set label-property`. */
  'label-property'?: Record<string, readonly { key?: string; value?: string }[]>;
  dashboard?: {
    'tidb-cacert-path'?: string;
    'tidb-cert-path'?: string;
    'tidb-key-path'?: string;
    'public-path-prefix'?: string;
    /** Lets any PD serve the dashboard, which a Service or an Ingress in front of it needs. */
    'internal-proxy'?: boolean;
    'enable-telemetry'?: boolean;
    'enable-experimental'?: boolean;
    /** @since 8.4.0 */
    'disable-custom-prom-addr'?: boolean;
  };
  keyspace?: {
    'pre-alloc'?: readonly string[];
    /** @creationOnly make the same change with `pd-ctl config set`. @default true */
    'wait-region-split'?: boolean;
    /** @creationOnly make the same change with `pd-ctl config set`. @default "30s" */
    'wait-region-split-timeout'?: GoDurationText;
    /** @creationOnly make the same change with `pd-ctl config set`. @default "50ms" */
    'check-region-split-interval'?: GoDurationText;
  };
  /** @since 8.0.0 @creationOnly make the same change with `pd-ctl config set`. */
  'micro-service'?: {
    /** @default true */
    'enable-scheduling-fallback'?: boolean;
  };
  /** @creationOnly make the same change with `pd-ctl resource-manager config controller set`. */
  controller?: PdController;
};

/** @anyCase */
type PdLogLevel = 'debug' | 'info' | 'warn' | 'error' | 'dpanic' | 'panic' | 'fatal' | '';

type PdLog = {
  level?: PdLogLevel;
  format?: 'text' | 'json' | '';
  development?: boolean;
  'disable-timestamp'?: boolean;
  'disable-caller'?: boolean;
  'disable-stacktrace'?: boolean;
  'disable-error-verbose'?: boolean;
  'error-output-path'?: string;
  sampling?: { initial?: Integer; thereafter?: Integer };
  file?: {
    /** Outside the data folder. Without it, PD logs to the container's output. */
    filename?: string;
    /** In MiB. */
    'max-size'?: Integer;
    'max-days'?: Integer;
    'max-backups'?: Integer;
  };
};

type PdSecurity = {
  'cacert-path'?: string;
  'cert-path'?: string;
  'key-path'?: string;
  'cert-allowed-cn'?: readonly string[];
  /** Keeps users' data out of the log. `'marker'` needs v8.3. @anyCase */
  'redact-info-log'?: boolean | 'marker';
  encryption?: {
    'data-encryption-method'?: 'plaintext' | 'aes128-ctr' | 'aes192-ctr' | 'aes256-ctr' | '';
    'data-key-rotation-period'?: GoDurationText;
    'master-key'?: {
      type?: 'plaintext' | 'kms' | 'file' | '';
      'key-id'?: string;
      region?: string;
      endpoint?: string;
      path?: string;
    };
  };
};

type PdSchedule = {
  /** How long a store may be silent before its regions are copied elsewhere. */
  'max-store-down-time'?: GoDurationText;
  'max-store-preparing-time'?: GoDurationText;
  /** The share of a disk above which PD moves regions away from it. @minimum 0 @maximum 1 */
  'low-space-ratio'?: Float;
  /** The share of a disk below which its free space does not count. @minimum 0 @maximum 1 */
  'high-space-ratio'?: Float;
  /** @minimum 0 */
  'tolerant-size-ratio'?: Float;
  'leader-schedule-policy'?: 'count' | 'size';
  /** @lenient */
  'region-score-formula-version'?: 'v1' | 'v2' | '';
  /** @lenient */
  'store-limit-version'?: 'v1' | 'v2' | '';
  /** PD cannot read these from a file. Use `pd-ctl store limit`. */
  'store-limit'?: Record<string, never>;
  'store-balance-rate'?: Float;
  /** How many leaders move at once. */
  'leader-schedule-limit'?: Unsigned;
  /** How many regions move at once, for balance. */
  'region-schedule-limit'?: Unsigned;
  /** How many missing copies are made at once. */
  'replica-schedule-limit'?: Unsigned;
  'merge-schedule-limit'?: Unsigned;
  'hot-region-schedule-limit'?: Unsigned;
  'witness-schedule-limit'?: Unsigned;
  /** @since 8.5.5 */
  'affinity-schedule-limit'?: Unsigned;
  /** @since 8.5.7 */
  'split-scatter-schedule-limit'?: Unsigned;
  'scheduler-max-waiting-operator'?: Unsigned;
  'max-snapshot-count'?: Unsigned;
  'max-pending-peer-count'?: Unsigned;
  /** In MiB. A smaller region is merged with a neighbour. */
  'max-merge-region-size'?: Unsigned;
  'max-merge-region-keys'?: Unsigned;
  /** @since 8.5.5 */
  'max-affinity-merge-region-size'?: Unsigned;
  'max-movable-hot-peer-size'?: Integer;
  'split-merge-interval'?: GoDurationText;
  'switch-witness-interval'?: GoDurationText;
  'patrol-region-interval'?: GoDurationText;
  /** @since 8.5.0 @minimum 1 @maximum 8 */
  'patrol-region-worker-count'?: Integer;
  'hot-region-cache-hits-threshold'?: Unsigned;
  'hot-regions-write-interval'?: GoDurationText;
  'hot-regions-reserved-days'?: Unsigned;
  'slow-store-evicting-affected-store-ratio-threshold'?: Float;
  'halt-scheduling'?: boolean;
  'enable-one-way-merge'?: boolean;
  'enable-cross-table-merge'?: boolean;
  'enable-joint-consensus'?: boolean;
  'enable-tikv-split-region'?: boolean;
  'enable-witness'?: boolean;
  'enable-diagnostic'?: boolean;
  'enable-debug-metrics'?: boolean;
  /** @since 8.0.0 */
  'enable-heartbeat-breakdown-metrics'?: boolean;
  /** @since 8.2.0 */
  'enable-heartbeat-concurrent-runner'?: boolean;
  'enable-remove-down-replica'?: boolean;
  'enable-replace-offline-replica'?: boolean;
  'enable-make-up-replica'?: boolean;
  'enable-remove-extra-replica'?: boolean;
  'enable-location-replacement'?: boolean;
  /** @successor schedule.enable-remove-down-replica */
  'disable-remove-down-replica'?: boolean;
  /** @successor schedule.enable-replace-offline-replica */
  'disable-replace-offline-replica'?: boolean;
  /** @successor schedule.enable-make-up-replica */
  'disable-make-up-replica'?: boolean;
  /** @successor schedule.enable-remove-extra-replica */
  'disable-remove-extra-replica'?: boolean;
  /** @successor schedule.enable-location-replacement */
  'disable-location-replacement'?: boolean;
  /** @until 7.5.0 */
  'disable-raft-learner'?: boolean;
  schedulers?: readonly { type?: string; args?: readonly string[]; disable?: boolean; 'args-payload'?: string }[];
  /** @until 8.3.0 */
  'schedulers-payload'?: Record<string, AnyValue>;
};

type PdServer = {
  /** @default true */
  'use-region-storage'?: boolean;
  /** @default "24h" */
  'max-gap-reset-ts'?: GoDurationText;
  /** @default "table" */
  'key-type'?: 'table' | 'raw' | 'txn';
  /** @default [] */
  'runtime-services'?: readonly string[];
  /** The address of the Prometheus that the dashboard asks. @default "" */
  'metric-storage'?: string;
  /** `'auto'`, `'none'` or the URL of one PD. @default "auto" */
  'dashboard-address'?: string;
  /** From v8.5.1, PD does not start with it. @successor pd-server.flow-round-by-digit */
  'trace-region-flow'?: boolean;
  /** @minimum 0 @default 3 */
  'flow-round-by-digit'?: Integer;
  /** @default "1s" */
  'min-resolved-ts-persistence-interval'?: GoDurationText;
  /** A share of the memory, not a size. @default 0 */
  'server-memory-limit'?: Float;
  /** @default 0.7 */
  'server-memory-limit-gc-trigger'?: Float;
  /** @default false */
  'enable-gogc-tuner'?: boolean;
  /** @default 0.6 */
  'gc-tuner-threshold'?: Float;
  /** @default false */
  'block-safe-point-v1'?: boolean;
};

type PdController = {
  'degraded-mode-wait-duration'?: GoDurationText;
  'ltb-max-wait-duration'?: GoDurationText;
  /** @since 7.5.3 8.1.1 */
  'ltb-token-rpc-max-delay'?: GoDurationText;
  /** @since 7.5.1 */
  'enable-controller-trace-log'?: boolean;
  'request-unit'?: {
    'read-base-cost'?: Float;
    'read-per-batch-base-cost'?: Float;
    'read-cost-per-byte'?: Float;
    'read-cpu-ms-cost'?: Float;
    'write-base-cost'?: Float;
    'write-per-batch-base-cost'?: Float;
    'write-cost-per-byte'?: Float;
  };
};
