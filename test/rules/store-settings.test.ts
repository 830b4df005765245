/** Model-written from the source of TiKV, TiDB and TiFlash, none of which runs here. */
import { describe, expect, test } from 'vitest';
import { makeToken } from '../../lib/core/tokens';
import { run } from './support/cases';
import { cluster, tiflash } from './support/fixtures';

/** TOML with headers, from `a.b.c = 1; d = 2`. A later value of a key replaces an earlier one. */
function toml(settings) {
  const values = new Map<string, string>(settings.split('; ').flatMap((one) => (one ? [one.split(' = ')] : [])));
  const sections = new Map([['', '']]);
  for (const [key, value] of values) {
    const dot = key.lastIndexOf('.');
    const section = key.slice(0, Math.max(0, dot));
    sections.set(section, `${sections.get(section) ?? `[${section}]\n`}${key.slice(dot + 1)} = ${value}\n`);
  }
  return [...sections.values()].join('');
}

function clusterOf(program, settings, { version = 'v8.5.5', ...part } = {}) {
  const config = typeof settings === 'string' ? toml(settings) : settings;
  if (program === 'tiflash') return cluster({ version, tiflash: tiflash({ config: { config }, ...part }) });
  if (program === 'proxy') return cluster({ version, tiflash: tiflash({ config: { proxy: config }, ...part }) });
  return cluster({ version, [program]: { config, ...part } });
}

/** Less the rules that look beyond one file, which `mismatches.cases.ts` tests. */
const aboutConfig = (input) => run(input).filter(({ rule }) => /^config-(?!mismatch|path-not-mounted)/.test(rule));
const verdicts = (input) => aboutConfig(input).map(({ rule, severity }) => `${severity} ${rule}`);
const check = (...args: Parameters<typeof clusterOf>) => verdicts({ objects: clusterOf(...args) });

/** Each row has wrong settings, what mends them, and perhaps more of the component's spec. */
function table(verdict, rows) {
  const flat = Object.entries(rows).flatMap(([program, list]) => list.map((row) => [program, ...row]));
  test.each(flat)('%s: %s', (program, wrong, mend, part) => {
    expect(check(program, wrong, part)).toEqual([verdict]);
    const mended = typeof mend === 'string' ? [`${wrong}; ${mend}`, part] : [wrong, { ...part, ...mend }];
    expect(check(program, ...mended)).toEqual([]);
  });
}

const [V75, V81, V857] = [{ version: 'v7.5.7' }, { version: 'v8.1.2' }, { version: 'v8.5.7' }];
const V852 = { version: 'v8.5.2' };
const KEY = 'security.encryption.master-key';
const AES = 'security.encryption.data-encryption-method = "aes256-ctr"';
const kms = (id, key = KEY) => `${key}.type = "kms"; ${key}.key-id = "${id}"`;
const IME = 'in-memory-engine.enable = true; in-memory-engine.capacity = "1GiB"';
const SPLIT = 'coprocessor.region-split-size';
const MAX = 'coprocessor.region-max-size';
const FEW_KEYS = `${SPLIT} = "256MB"; ${MAX} = "384MB"; coprocessor.region-max-keys = 1440000`;
const DATA = '/var/lib/tikv';
const BUCKETS = 'coprocessor.enable-region-bucket = true';
const PARTITIONED = 'storage.engine = "partitioned-raft-kv"';
const S3 = 'storage.s3.bucket = "b"; storage.s3.endpoint = "e"; flash.disaggregated_mode = "tiflash_write"';
const TWO_VOLUMES = { storageClaims: [...tiflash().storageClaims, ...tiflash().storageClaims] };

describe('checks at start', () => {
  // prettier-ignore
  table('error config-fails-startup', {
    tikv: [
      ['raftstore.raft-heartbeat-ticks = 10; server.grpc-keepalive-time = "1m"', 'raftstore.raft-heartbeat-ticks = 9'],
      ['raftstore.raft-min-election-timeout-ticks = 9', 'raftstore.raft-min-election-timeout-ticks = 10'],
      ['raftstore.raft-min-election-timeout-ticks = 20', 'raftstore.raft-max-election-timeout-ticks = 21'],
      ['raftstore.raft-election-timeout-ticks = 5', 'raftstore.raft-store-max-leader-lease = "4s"'],
      ['raftstore.raft-base-tick-interval = "290ms"', 'raftstore.raft-store-max-leader-lease = "2610ms"'],
      ['raftstore.peer-stale-state-check-interval = "19s"', 'raftstore.peer-stale-state-check-interval = "20s"'],
      ['raftstore.peer-stale-state-check-interval = "11m"', 'raftstore.abnormal-leader-missing-duration = "11m"'],
      ['raftstore.max-leader-missing-duration = "9m"', 'raftstore.max-leader-missing-duration = "10m"'],
      ['raftstore.raft-log-gc-count-limit = 10', 'raftstore.merge-max-log-gap = 9'],
      ['server.grpc-keepalive-time = "3s"', 'server.grpc-keepalive-time = "4s"'],
      ['raftstore.raft-base-tick-interval = "3s"', 'server.grpc-keepalive-time = "12s"'],
      ['coprocessor.region-max-size = "90MB"', 'coprocessor.region-max-size = "96MB"', V81],
      ['coprocessor.region-max-size = "1GB"; coprocessor.region-split-size = "2GB"', 'coprocessor.region-max-size = "3GB"'],
      ['coprocessor.region-max-size = "1GB"; raftstore.region-split-size = "2GB"', 'raftstore.region-split-size = "1GB"', V81],
      ['raftstore.region-max-size = "90MB"', 'raftstore.region-max-size = "0MB"', V81],
      [`${MAX} = "144MB"`, V81, V852],
      [`${PARTITIONED}; ${MAX} = "1GB"`, `${SPLIT} = "512MB"`, V81],
      [FEW_KEYS, 'coprocessor.region-max-keys = 2560000', V75],
      [FEW_KEYS, 'coprocessor.region-split-keys = 960000', V852],
      ['coprocessor.region-max-keys = 959999', 'coprocessor.region-max-keys = 960000', V81],
      [`${BUCKETS}; coprocessor.region-bucket-size = "97MB"`, V852, V81],
      [`${BUCKETS}; coprocessor.region-bucket-size = 0`, 'coprocessor.region-bucket-size = 1'],
      ['raftstore.merge-max-log-gap = 73728', 'raftstore.merge-max-log-gap = 73727', V81],
      [`${PARTITIONED}; raftstore.merge-max-log-gap = 10000`, 'raftstore.merge-max-log-gap = 9999'],
      ['server.end-point-concurrency = 0', 'readpool.coprocessor.use-unified-pool = true'],
      ['server.end-point-stack-size = "1MB"', 'server.end-point-stack-size = "2MB"'],
      ['rocksdb.writecf.num-levels = 8', 'rocksdb.writecf.num-levels = 7'],
      ['raftdb.defaultcf.num-levels = 8; raft-engine.enable = false', 'raft-engine.enable = true'],
      [`raft-engine.dir = "${DATA}/raft/"`, { dataSubDir: 'data' }],
      [`raft-engine.dir = "${DATA}/data/db"`, 'raft-engine.enable = false', { dataSubDir: 'data' }],
      [`raftstore.raftdb-path = "${DATA}/raft-engine"`, V81, V75],
      [`raftstore.raftdb-path = "${DATA}/db"; raft-engine.enable = false`, 'raft-engine.enable = true'],
      [`rocksdb.wal-dir = "${DATA}/raft"; raft-engine.enable = false`, 'raftdb.wal-dir = "/wal"'],
      [`${IME}; in-memory-engine.stop-load-threshold = "922MiB"`, 'in-memory-engine.stop-load-threshold = "921MiB"'],
      ['in-memory-engine.enable = true; in-memory-engine.evict-threshold = "2GiB"', { limits: { memory: '32Gi' } }, { limits: { memory: '16Gi' } }],
      ['in-memory-engine.enable = true; in-memory-engine.load-evict-interval = "1m"; storage.block-cache.capacity = "3GiB"', 'storage.block-cache.capacity = "2GiB"'],
      ['coprocessor.region-max-keys = 5; coprocessor.region-split-keys = 6', 'coprocessor.region-max-keys = 6'],
      [`${BUCKETS}; coprocessor.region-split-size = "32MB"`, 'coprocessor.enable-region-bucket = false'],
      [`${BUCKETS}; coprocessor.region-size-threshold-for-approximate = "1MB"`, 'coprocessor.region-bucket-size = "1MB"'],
      [`${BUCKETS}; coprocessor.region-bucket-merge-size-ratio = 0.5`, 'coprocessor.region-bucket-merge-size-ratio = 0.4'],
      ['readpool.unified.min-thread-count = 0', 'readpool.unified.min-thread-count = 1'],
      ['readpool.unified.min-thread-count = 5; readpool.unified.max-thread-count = 4', 'readpool.unified.max-thread-count = 5'],
      ['readpool.unified.stack-size = "1MB"', 'readpool.storage.use-unified-pool = false; readpool.coprocessor.low-concurrency = 3'],
      ['readpool.unified.max-tasks-per-worker = 1', 'readpool.unified.max-tasks-per-worker = 2'],
      ['readpool.unified.cpu-threshold = 80', 'readpool.unified.cpu-threshold = 0.8'],
      ['readpool.storage.high-concurrency = 0', 'readpool.storage.use-unified-pool = true'],
      ['rocksdb.defaultcf.compression-per-level = ["no", "lz4"]', `rocksdb.defaultcf.compression-per-level = [${Array(7).fill('"LZ4"')}]`],
      ['rocksdb.writecf.ribbon-filter-above-level = 4', 'rocksdb.writecf.format-version = 5'],
      ['rocksdb.enable-unordered-write = true; rocksdb.titan.enabled = true', 'rocksdb.titan.enabled = false'],
      ['raftdb.enable-unordered-write = true', 'raftdb.enable-pipelined-write = false'],
      ['rocksdb.max-background-jobs = -1', 'rocksdb.max-background-jobs = 0'],
      ['rocksdb.writecf.titan.blob-run-mode = "normal"', V75],
      ['rocksdb.titan.enabled = true; storage.enable-ttl = true', { version: 'v7.5.0' }],
      ['rocksdb.write-buffer-limit = "3GB"; storage.block-cache.capacity = "4GB"', 'memory-usage-limit = "7GB"'],
      ['memory-usage-limit = "3GB"; storage.block-cache.capacity = "4GB"', 'storage.block-cache.capacity = "3GB"'],
      ['memory-usage-limit = "0B"', 'memory-usage-limit = "8GB"'],
      ['raft-engine.purge-threshold = "100MB"', 'raft-engine.target-file-size = "100MB"'],
      ['raft-engine.format-version = 1', 'raft-engine.enable-log-recycle = false'],
      ['raft-engine.prefill-for-recycle = true; raft-engine.enable-log-recycle = false', 'raft-engine.enable-log-recycle = true'],
      ['raft-engine.dir = "/raft"; raftstore.raftdb-path = "/raft"', 'raft-engine.dir = "/raft/engine"'],
      ['raft-engine.enable = false; rocksdb.wal-dir = "/wal"; raftdb.wal-dir = "/wal"', 'raft-engine.enable = true'],
      ['storage.api-version = 2', 'storage.enable-ttl = true'],
      ['storage.max-ts.max-drift = "15s"', 'storage.max-ts.max-drift = "16s"', V857],
      [`${PARTITIONED}; rocksdb.wal-dir = "/wal"`, 'storage.engine = "raft-kv"'],
      [`${PARTITIONED}; raft-engine.enable = false`, 'raft-engine.enable = true'],
      ['in-memory-engine.enable = true; storage.enable-ttl = true', 'in-memory-engine.enable = false'],
      [`${IME}; in-memory-engine.evict-threshold = "1GiB"`, 'in-memory-engine.evict-threshold = "900MiB"'],
      [`${IME}; in-memory-engine.gc-run-interval = "11m"`, 'in-memory-engine.gc-run-interval = "10m"'],
      [`${IME}; in-memory-engine.load-evict-interval = "1m"`, 'in-memory-engine.enable = false'],
      ['resource-metering.precision = "100ms"', 'resource-metering.report-receiver-interval = "50s"'],
      ['server.grpc-raft-conn-num = 0', { version: 'v8.5.6' }, V857],
      ['log-backup.initial-scan-rate-limit = 0', V75],
      ['server.labels.zone- = "a"', { config: toml('server.labels.zone = "a"') }],
      ['security.ca-path = "/ca"', 'security.cert-path = "/crt"; security.key-path = "/key"'],
      ['security.redact-info-log = "marker"', { version: 'v8.3.0' }, V81],
      [AES, kms('a')],
      [`${AES}; ${KEY}.path = "/key"`, `${KEY}.type = "file"`],
      [`${AES}; ${KEY}.type = "file"`, `${KEY}.path = "/key"`],
      [`${kms('a')}; ${KEY}.vendor = "azure"`, `${KEY}.azure.tenant-id = "t"`],
    ],
    proxy: [[AES, kms('a')]],
    tidb: [
      ['log.level = "warning"', 'log.level = "WARN"'],
      ['isolation-read.engines = []', 'isolation-read.engines = ["tikv"]'],
      ['performance.stats-load-concurrency = 0', { version: 'v8.2.0' }, V81],
      ['tikv-client.grpc-keepalive-timeout = 3.0', { version: 'v8.4.0' }, V81],
      ['tikv-client.grpc-keepalive-timeout = 0', 'tikv-client.grpc-keepalive-timeout = 0.05'],
      ['tikv-client.copr-cache.admission-max-result-mb = 0.0', 'tikv-client.copr-cache.capacity-mb = 0.0'],
      ['disaggregated-tiflash = true; use-autoscaler = true; autoscaler-addr = ""', 'use-autoscaler = false'],
      ['security.skip-grant-table = true', { securityContext: { runAsUser: 0 } }, { podSecurityContext: { runAsUser: 1000 } }],
    ],
    tiflash: [
      ['storage.main.dir = []', 'storage.main.dir = ["/data0/db"]'],
      ['storage.main.capacity = [0, 0]', TWO_VOLUMES],
      ['path = "/data0/db"; storage.main.capacity = [0]', 'storage.main.dir = ["/data0/db"]'],
      ['storage.latest.dir = ["/data0/db"]; storage.latest.capacity = [0, 0]', 'storage.latest.capacity = []'],
      ['storage.format_version = 7', { version: 'v8.4.0' }, V81],
      [`${S3}; storage.s3.endpoint = ""`, 'storage.s3.endpoint = "e"'],
      ['storage.s3.bucket = "b"; storage.s3.endpoint = "e"', S3],
      [`${S3}; storage.format_version = 7`, 'storage.format_version = 102'],
      [`${S3}; storage.s3.max_connections = 0`, 'storage.s3.max_connections = 1'],
      ['storage.remote.cache.delta_rate = 0.7; storage.remote.cache.reserved_rate = 0.4', 'storage.remote.cache.delta_rate = 0.5'],
      ['storage.remote.cache.delta_rate = 0.95', 'storage.remote.cache.reserved_rate = 0.0'],
      ['security.redact_info_log = "marker"', { version: 'v8.2.0' }, V81],
      ['profiles.default.max_memory_usage_for_all_queries = 1.0', 'profiles.default.max_memory_usage_for_all_queries = 0.9'],
      ['profiles.default.use_uncompressed_cache = 0', V75],
      ['profiles.default.fap_handle_concurrency = 5', V81, V75],
      ['profiles.default.max_memory_usag = 0', { config: { config: toml('profiles.default.max_memory_usage = 0') } }],
    ],
  });

  // These depend on code that could not be read at each release.
  table('warning config-fails-startup', {
    tidb: [
      ['tikv-client.copr-cache.capacity-mb = -1.0', 'tikv-client.copr-cache.capacity-mb = 0.0'],
      ['pd-client.pd-server-timeout = 0', 'pd-client.pd-server-timeout = 1'],
    ],
    tiflash: [
      ['logger.size = "100MB"', 'logger.size = "100M"'],
      ['logger.size = "1G"', 'logger.size = "daily"'],
      ['logger.count = 0', 'logger.count = 1'],
    ],
  });

  // From v8.5.3, a store keeps its last value for a limit that is left out.
  table('warning config-fails-startup', {
    tikv: [
      [`${MAX} = "144MB"`, V81],
      [FEW_KEYS, 'coprocessor.region-split-keys = 960000'],
    ],
    proxy: [[`${MAX} = "144MB"`, V81, V852]],
  });

  test('a finding names the keys that were set, and the defaults that they clash with', () => {
    const [{ message }] = aboutConfig({ objects: clusterOf('tikv', 'raftstore.raft-election-timeout-ticks = 5') });
    expect(message).toBe(
      'tikv.config sets raftstore.raft-election-timeout-ticks to 5, and leaves raftstore.raft-store-max-leader-lease ' +
        'at "9s" and raftstore.raft-base-tick-interval at "1s", so TiKV does not start.',
    );
  });

  test('a value that is wrong by itself gets that finding only', () => {
    expect(check('tikv', 'resource-metering.precision = "0s"')).toEqual(['error config-invalid-value']);
    expect(check('tikv', 'raftstore.raft-min-election-timeout-ticks = -1')).toEqual(['error config-invalid-value']);
  });

  test('a value that is not known yet is not taken for its default', () => {
    const lease = `raftstore.raft-store-max-leader-lease = "${makeToken(1)}"`;
    expect(check('tikv', `raftstore.raft-election-timeout-ticks = 5; ${lease}`)).toEqual([]);
  });
});

describe('limits', () => {
  const [cpu, memory] = [(cores) => ({ limits: { cpu: cores } }), (bytes) => ({ limits: { memory: bytes } })];
  const byFamily = ['default', 'write', 'lock'].map((name) => `rocksdb.${name}cf.block-cache-size = "2GB"`).join('; ');

  // prettier-ignore
  table('error config-exceeds-limits', {
    tikv: [
      ['', cpu('200m'), cpu('100m')],
      ['raftstore.apply-pool-size = 6', 'raftstore.apply-pool-size = 5', cpu('500m')],
      ['rocksdb.max-background-jobs = 11', cpu(2), cpu(1)],
      ['storage.scheduler-worker-pool-size = 8', cpu(8), cpu('7900m')],
      ['readpool.unified.max-thread-count = 5', cpu(1), cpu('900m')],
      ['readpool.unified.min-thread-count = 8', cpu(10), cpu('9900m')],
      ['readpool.unified.min-thread-count = 5', 'readpool.unified.max-thread-count = 5', cpu(2)],
      ['readpool.unified.min-thread-count = 5', 'readpool.storage.use-unified-pool = false; server.end-point-concurrency = 3', cpu(2)],
      ['raftstore.apply-pool-size = 1; raftstore.store-pool-size = 1', 'rocksdb.max-background-jobs = 1', cpu('100m')],
      ['rocksdb.write-buffer-limit = "3100MB"', 'rocksdb.write-buffer-limit = "3000MB"', memory('10Gi')],
      ['memory-usage-limit = "5GB"; rocksdb.write-buffer-limit = "1GB"', 'memory-usage-limit = "6GB"', memory('10Gi')],
      [`${PARTITIONED}; memory-usage-limit = "4GB"`, 'memory-usage-limit = "5GB"', memory('10Gi')],
      [`${PARTITIONED}; storage.block-cache.capacity = "9GB"`, 'storage.block-cache.capacity = "5GB"', memory('10Gi')],
      [`${PARTITIONED}; rocksdb.write-buffer-limit = "8GB"`, 'rocksdb.write-buffer-limit = "6GB"', memory('10Gi')],
      ['memory-usage-limit = "0B"', 'memory-usage-limit = "3GB"', memory('4Gi')],
      ['memory-usage-limit = "4GB"', memory('4Gi'), memory('4G')],
      ['storage.block-cache.capacity = "8GB"', memory('16Gi'), memory('4Gi')],
      [`storage.block-cache.capacity = "1GB"; ${byFamily}`, memory('16Gi'), memory('4Gi')],
      ['memory-usage-limit = "4GB"', 'storage.block-cache.capacity = "2GB"', memory('16Gi')],
    ],
    proxy: [['raftstore.store-pool-size = 11', cpu(2), cpu(1)]],
  });

  // prettier-ignore
  table('warning config-exceeds-limits', {
    tikv: [
      ['storage.block-cache.capacity = "3GB"', memory('5Gi'), memory('4Gi')],
      [`${IME}; in-memory-engine.capacity = "2GiB"`, memory('8Gi'), memory('4Gi')],
      ['cdc.sink-memory-quota = "4GB"', 'cdc.sink-memory-quota = "1GB"', memory('4Gi')],
      ['backup.num-threads = 4', cpu(4), cpu(2)],
    ],
    tidb: [
      ['performance.txn-total-size-limit = 10737418240', memory('64Gi'), memory('2Gi')],
      ['tikv-client.copr-cache.capacity-mb = 2048.0', 'tikv-client.copr-cache.capacity-mb = 200.0', memory('2Gi')],
      ['performance.max-procs = 3', cpu('2500m'), cpu(2)],
    ],
    tiflash: [
      ['profiles.default.max_memory_usage_for_all_queries = 10000000000', 'profiles.default.max_memory_usage_for_all_queries = 0.8', memory('8Gi')],
      ['mark_cache_size = 5368709120', memory('32Gi'), memory('4Gi')],
    ],
  });
});

describe('changes that cut a store off its data', () => {
  const [ERROR, WARNING] = ['error config-changes-data-format', 'warning config-changes-data-format'];
  const RAFTDB = 'raftstore.raftdb-path = "/raft"';
  const KEPT = 'warning config-fixed-at-creation';
  const [NO_ENGINE, BLOBS] = ['raft-engine.enable = false', 'rocksdb.defaultcf.titan.min-blob-size'];
  const FALLBACK = 'rocksdb.defaultcf.titan.blob-run-mode = "fallback"';
  const PREVIOUS = 'security.encryption.previous-master-key';

  test.each([
    ['tikv', '', 'storage.enable-ttl = true', ERROR],
    ['tikv', 'storage.enable-ttl = true', '', ERROR],
    ['tikv', '', 'storage.enable-ttl = true; storage.api-version = 2'],
    ['tikv', '', 'raft-engine.dir = "/raft"', ERROR],
    ['tikv', '', `raft-engine.dir = "${DATA}/raft-engine"`],
    ['tikv', '', `raft-engine.dir = "${DATA}/raft-engine"`, ERROR, { dataSubDir: 'data' }],
    ['tikv', `raft-engine.dir = "${DATA}/data//raft-engine/"`, '', undefined, { dataSubDir: './data' }],
    ['tikv', '', `raft-engine.dir = "${makeToken(1)}"`],
    ['tikv', '', `raft-engine.dir = "${DATA}/data/raft-engine"`, undefined, { dataSubDir: '${SUB}' }],
    ['tikv', RAFTDB, `${RAFTDB}; raft-engine.dir = "${DATA}/raft-engine"`, undefined, V75],
    ['tikv', RAFTDB, `${RAFTDB}; raft-engine.dir = "${DATA}/raft-engine"`, ERROR],
    ['tikv', RAFTDB, `${RAFTDB}; raft-engine.dir = "${DATA}/raft-engine"`, WARNING, { version: '${VERSION}' }],
    ['tikv', 'rocksdb.wal-dir = "/wal"', 'rocksdb.wal-dir = "${WAL}"', WARNING],
    ['tikv', 'raft-engine.dir = "/raft"', 'raft-engine.dir = "${RAFT}"', WARNING],
    ['tiflash', '', 'storage.main.dir = ["${DATA}/db"]', WARNING],
    // The operator drops these keys of an object, so text turns them on.
    ['tikv', { 'raft-engine': { dir: '/raft' } }, 'raft-engine.dir = "/raft"', ERROR],
    ['tikv', { rocksdb: { 'wal-dir': '/wal' } }, 'rocksdb.wal-dir = "/wal"', ERROR],
    ['tikv', { storage: { 'enable-ttl': true } }, 'storage.enable-ttl = true', ERROR],
    ['tikv', { 'raft-engine': { dir: '/raft' } }, ''],
    ['tikv', { raftdb: { 'wal-dir': 1 } }, ''],
    ['proxy', '', 'raft-engine.dir = "/data0/raft"', ERROR],
    ['proxy', '', 'raft-engine.dir = "/data0/proxy/raft-engine"'],
    ['proxy', 'raftstore.raftdb-path = "/data0/a"', 'raftstore.raftdb-path = "/data0/b"', ERROR],
    ['tikv', NO_ENGINE, 'raft-engine.dir = "/raft"'],
    ['tikv', NO_ENGINE, 'raft-engine.dir = "/raft"', ERROR, V75],
    ['tikv', '', `${NO_ENGINE}; raft-engine.dir = "/raft"`, ERROR],
    ['tikv', '', 'raftstore.raftdb-path = "/raft"', ERROR],
    ['tikv', '', `raftstore.raftdb-path = "${DATA}/raft"`, undefined, V75],
    // From v7.6, naming it moves the Raft engine's default.
    ['tikv', '', `raftstore.raftdb-path = "${DATA}/raft"`, ERROR],
    ['tikv', NO_ENGINE, `${NO_ENGINE}; raftstore.raftdb-path = "${DATA}/raft"`],
    ['tikv', '', 'raft-engine.spill-dir = "/spill"'],
    ['tikv', 'raft-engine.spill-dir = "/spill"', '', WARNING],
    ['tikv', '', `rocksdb.titan.dirname = "${DATA}/db/titandb"`],
    ['tikv', '', 'rocksdb.titan.dirname = "/titan"', WARNING],
    ['tikv', '', 'rocksdb.titan.enabled = true; rocksdb.titan.dirname = "/titan"', undefined, V75],
    ['tikv', '', 'raftdb.titan.dirname = "/titan"'],
    ['tikv', '', 'rocksdb.wal-dir = "/wal"', ERROR],
    // TiKV compares this one as text.
    ['tikv', '', `rocksdb.wal-dir = "${DATA}/db"`, ERROR],
    ['tikv', '', 'rocksdb.defaultcf.num-levels = 5', WARNING],
    ['tikv', 'rocksdb.defaultcf.num-levels = 5', ''],
    ['tikv', '', 'rocksdb.defaultcf.dynamic-level-bytes = false', KEPT],
    ['tikv', '', 'rocksdb.defaultcf.dynamic-level-bytes = true'],
    ['tikv', '', `${SPLIT} = "512MB"`, WARNING],
    ['tikv', '', `${SPLIT} = "512MB"`, undefined, V852],
    ['tikv', '', `${SPLIT} = "512MB"; ${MAX} = "768MB"`],
    ['tikv', `${SPLIT} = "512MB"`, `${SPLIT} = "768MB"`],
    ['tikv', `${MAX} = "400MB"`, `${SPLIT} = "512MB"`, ERROR],
    ['tikv', `${SPLIT} = "1GB"`, `${MAX} = "512MB"`, ERROR],
    ['tikv', '', 'coprocessor.region-split-keys = 5000000', WARNING],
    ['tikv', `${SPLIT} = "1GB"; ${MAX} = "2GB"`, '', KEPT],
    ['tikv', `${SPLIT} = "1GB"; ${MAX} = "2GB"`, '', undefined, V852],
    ['tikv', `${SPLIT} = "256MB"; ${MAX} = "384MB"`, ''],
    ['tikv', `${BLOBS} = "1KB"`, '', KEPT],
    ['tikv', `${BLOBS} = "1KB"`, '', undefined, V75],
    ['tikv', `${BLOBS} = "32KB"`, ''],
    ['tikv', '', 'rocksdb.titan.enabled = false', WARNING],
    ['tikv', 'rocksdb.titan.enabled = true', ''],
    ['tikv', 'rocksdb.titan.enabled = true', '', WARNING, V75],
    ['tikv', '', 'rocksdb.titan.enabled = false', undefined, V75],
    ['tikv', FALLBACK, `${FALLBACK}; rocksdb.titan.enabled = false`],
    ['tikv', '', `${AES}; ${kms('a')}`],
    ['tikv', `${AES}; ${kms('a')}`, '', ERROR],
    ['tikv', `${AES}; ${kms('a')}`, kms('a')],
    ['tikv', `${AES}; ${kms('a')}`, `${AES}; ${kms('b')}`, WARNING],
    ['tikv', `${AES}; ${kms('a')}`, `${AES}; ${kms('b')}; ${kms('a', PREVIOUS)}`],
    ['proxy', `${AES}; ${kms('a')}`, '', ERROR],
    ['tidb', '', 'keyspace-name = "other"', ERROR],
    ['tiflash', '', 'storage.main.dir = ["/data0/db"]', ERROR, TWO_VOLUMES],
    ['tiflash', '', 'storage.main.dir = ["/data0/db/", "/data1/db", "/data1/more"]', undefined, TWO_VOLUMES],
    ['tiflash', 'path = "/data0/db"; raft.kvstore_path = "/data0/kvstore"', ''],
    ['tiflash', '', 'storage.raft.dir = ["/data0/raft"]', WARNING],
    ['tiflash', 'storage.format_version = 3', 'storage.format_version = 3; storage.raft.dir = ["/data0/raft"]', ERROR],
    // Under `path`, the Raft folder is inside the first one.
    ['tiflash', 'path = "/data0/db"', 'storage.main.dir = ["/data0/db"]', WARNING],
    ['tiflash', '', 'path = "/data0/db,/data1/db"', ERROR, TWO_VOLUMES],
    ['tiflash', 'path = "/data0/db"', 'storage.raft.dir = ["/data0/db/kvstore"]'],
    ['tiflash', 'path = "/data0/db"', 'path = "/data0/db,/data1/db"', undefined, TWO_VOLUMES],
    ['tiflash', '', 'storage.latest.dir = ["/data1/db"]', ERROR, TWO_VOLUMES],
    ['tiflash', '', 'storage.latest.dir = ["/data0/db", "/data1/db"]', undefined, TWO_VOLUMES],
    ['tiflash', 'storage.latest.dir = ["/data0/db"]', '', undefined, TWO_VOLUMES],
    ['tiflash', '', 'storage.format_version = 3', ERROR],
    ['tiflash', '', 'storage.format_version = 100', ERROR],
    ['tiflash', '', 'storage.format_version = 5'],
    ['tiflash', 'storage.format_version = 3', ''],
    ['tiflash', '', `storage.format_version = "${makeToken(1)}"`],
    ['tiflash', S3, `${S3}; storage.format_version = 102`],
    ['tiflash', '', `${S3}; storage.s3.root = "/a"`, ERROR],
    ['tiflash', S3, `${S3}; storage.s3.root = "/a"`, ERROR],
    ['tiflash', `${S3}; storage.s3.root = "/a"`, `${S3}; storage.s3.root = "a/"`],
    ['tiflash', '', 'storage.s3.root = "/a"'],
    ['tiflash', `${S3}; flash.disaggregated_mode = "tiflash_storage"`, S3],
    ['tiflash', S3, `${S3}; flash.disaggregated_mode = "tiflash_compute"`, ERROR],
    ['tiflash', '', 'flash.proxy.data-dir = "/data0/proxy/"'],
    ['tiflash', '', 'flash.proxy.data-dir = "/data0/other"', ERROR],
  ])('%s: from %j to %j', (program, from, to, verdict?, part?) => {
    const [before, after] = [from, to].map((settings) => clusterOf(program, settings, part));
    expect(verdicts({ before, after })).toEqual(verdict ? [verdict] : []);
  });

  test("an upgrade to v7.6 moves the Raft engine's default under raftdb-path", () => {
    const upgrade = (settings) => ({
      before: clusterOf('tikv', settings, V75),
      after: clusterOf('tikv', settings, V81),
    });
    expect(aboutConfig(upgrade(RAFTDB)).map(({ message }) => message)).toEqual([
      expect.stringContaining(`moves raft-engine.dir from ${DATA}/raft-engine to /raft/raft-engine`),
    ]);
    expect(verdicts(upgrade(`${RAFTDB}; raft-engine.dir = "${DATA}/raft-engine"`))).toEqual([]);
    expect(verdicts(upgrade(`${RAFTDB}; ${NO_ENGINE}`))).toEqual([]);
  });

  test("the proxy's default folders are not assumed where TiFlash moves its data", () => {
    const config = toml('flash.proxy.data-dir = "/data1"');
    const [before, after] = ['', 'raft-engine.dir = "/data1/raft-engine"'].map((settings) =>
      cluster({ tiflash: tiflash({ config: { config, proxy: toml(settings) } }) }),
    );
    expect(verdicts({ before, after })).toEqual([]);
  });

  test('a store without any config has the defaults of its release', () => {
    const after = clusterOf('tikv', 'rocksdb.titan.enabled = false', V75);
    expect(verdicts({ before: cluster({ ...V75, tikv: { config: undefined } }), after })).toEqual([]);
  });
});
