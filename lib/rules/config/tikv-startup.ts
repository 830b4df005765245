/** What TiKV checks at start, beyond the type and range of each key. TiFlash's proxy is built from the same code. */
import { isPlainObject, valueAt } from '../../core/objects';
import { hasToken } from '../../core/tokens';
import { type Condition, type Conditions, conditionsFor, conflictsIn, type Reading } from './conditions';
import { type ConfigFile, type Conflict, setting } from './files';
import {
  blockCache,
  FAMILIES,
  type Folder,
  folder,
  isPartitioned,
  KEEPS_REGION_LIMITS,
  memoryEngineSize,
  MIB,
  region,
  regionKey,
  type RegionLimit,
  usesUnifiedPool,
  writeBuffers,
} from './tikv-defaults';

const tick = (v: Reading) => Math.floor(v.number('raftstore.raft-base-tick-interval') * 1000 + 1e-6);
const ticks = (v: Reading) => v.number('raftstore.raft-election-timeout-ticks');
const millis = (v: Reading, name: string) => Math.floor(v.number(`raftstore.${name}`) * 1000 + 1e-6);
const fewestTicks = (v: Reading) => v.number('raftstore.raft-min-election-timeout-ticks') || ticks(v);

const LOG_LIMIT = 'raftstore.raft-log-gc-count-limit';
const LOG_GAP_FIX = 'make raft-log-gc-count-limit larger than merge-max-log-gap.';
const logGap = (v: Reading) => v.number('raftstore.merge-max-log-gap');

/** A condition on limits of a region, which is not certain where a store may have kept another value for one of them. */
function withRegion(names: readonly RegionLimit[], holds: Condition[0], fix: string): Condition[] {
  // The proxy lags behind, so its default is in doubt from the release that raised TiKV's.
  const isKnown = (v: Reading) =>
    v.before(v.file.program === 'tikv' ? KEEPS_REGION_LIMITS : 'v8.4.0') ||
    names.every((name) => v.has(regionKey(name)));
  return [
    [(v) => isKnown(v) && holds(v), fix],
    [(v) => !isKnown(v) && holds(v), fix, 'maybe'],
  ];
}

const raft = (): Condition[] => [
  [(v) => ticks(v) <= v.number('raftstore.raft-heartbeat-ticks'), 'make the election timeout longer than a heartbeat.'],
  [(v) => fewestTicks(v) < ticks(v), 'make raft-min-election-timeout-ticks at least raft-election-timeout-ticks.'],
  [
    (v) => fewestTicks(v) >= (v.number('raftstore.raft-max-election-timeout-ticks') || 2 * ticks(v)),
    'set raft-max-election-timeout-ticks above the minimum.',
  ],
  [
    (v) => millis(v, 'raft-store-max-leader-lease') > tick(v) * (ticks(v) - 1),
    'make raft-store-max-leader-lease at least one tick shorter than the election timeout.',
  ],
  [
    (v) => millis(v, 'peer-stale-state-check-interval') < 2 * tick(v) * ticks(v),
    'make peer-stale-state-check-interval at least twice the election timeout.',
  ],
  [
    (v) => millis(v, 'abnormal-leader-missing-duration') < millis(v, 'peer-stale-state-check-interval'),
    'make abnormal-leader-missing-duration at least peer-stale-state-check-interval.',
  ],
  [
    (v) => millis(v, 'max-leader-missing-duration') < millis(v, 'abnormal-leader-missing-duration'),
    'make max-leader-missing-duration at least abnormal-leader-missing-duration.',
  ],
  [(v) => v.number(LOG_LIMIT, isPartitioned(v) ? 10_000 : undefined) <= logGap(v), LOG_GAP_FIX],
  ...withRegion(
    ['split-size'],
    (v) => !v.has(LOG_LIMIT) && logGap(v) >= v.number(LOG_LIMIT, Math.floor((0.75 * region(v, 'split-size')) / 1024)),
    LOG_GAP_FIX,
  ),
  [
    (v) => v.number('server.grpc-keepalive-time') * 1000 < 2 * tick(v) * v.number('raftstore.raft-heartbeat-ticks'),
    'make server.grpc-keepalive-time at least two Raft heartbeats.',
  ],
];

const hasBuckets = (v: Reading) => v.value('coprocessor.enable-region-bucket') === true;
const bucket = (v: Reading) => v.number('coprocessor.region-bucket-size');

const regions = (): Condition[] => [
  ...(['size', 'keys'] as const).flatMap((unit) =>
    withRegion(
      [`max-${unit}`, `split-${unit}`],
      (v) => region(v, `max-${unit}`) < region(v, `split-${unit}`),
      `set region-split-${unit} to about two thirds of region-max-${unit}.`,
    ),
  ),
  [(v) => hasBuckets(v) && bucket(v) === 0, 'make region-bucket-size above 0.'],
  ...withRegion(
    ['split-size'],
    (v) => hasBuckets(v) && bucket(v) > region(v, 'split-size'),
    'make region-bucket-size at most region-split-size.',
  ),
  [
    (v) => hasBuckets(v) && bucket(v) > v.number('coprocessor.region-size-threshold-for-approximate'),
    'make region-size-threshold-for-approximate at least region-bucket-size.',
  ],
  [
    (v) => hasBuckets(v) && Math.abs(v.number('coprocessor.region-bucket-merge-size-ratio') - 0.25) >= 0.25,
    'give a ratio above 0 and below 0.5.',
  ],
];

/** Two older keys under `server` override those of the coprocessor's pool. */
function keyOf(v: Reading, pool: string, name: string): string {
  const old = `server.end-point-${name.replace(/.*-concurrency/, 'concurrency')}`;
  return pool === 'readpool.coprocessor' && v.has(old) ? old : `${pool}.${name}`;
}

function readPools(): Condition[] {
  const unified = (v: Reading, name: string) => (usesUnifiedPool(v) ? v.number(`readpool.unified.${name}`) : NaN);
  const separate = ['readpool.storage', 'readpool.coprocessor'].flatMap((pool) => {
    const below = (name: string, least: number, fix: string): Condition => [
      (v) => setting(v.file, `${pool}.use-unified-pool`) !== true && v.number(keyOf(v, pool, name)) < least,
      fix,
    ];
    return [
      below('stack-size', 2 * MIB, 'give at least "2MiB".'),
      ...['high', 'normal', 'low'].flatMap((priority) => [
        below(`${priority}-concurrency`, 1, 'give at least 1.'),
        below(`max-tasks-per-worker-${priority}`, 2, 'give at least 2.'),
      ]),
    ];
  });
  return [
    [(v) => unified(v, 'min-thread-count') === 0, 'give at least 1.'],
    [
      (v) => unified(v, 'max-thread-count') < unified(v, 'min-thread-count'),
      'make max-thread-count at least min-thread-count.',
    ],
    [(v) => unified(v, 'stack-size') < 2 * MIB, 'give at least "2MiB".'],
    [(v) => unified(v, 'max-tasks-per-worker') < 2, 'give at least 2.'],
    [(v) => Math.abs(unified(v, 'cpu-threshold') - 0.5) > 0.5, 'give a share from 0 to 1.'],
    ...separate,
  ];
}

const isOn = (v: Reading, key: string) => v.value(key) === true;

const rocksdb = (): Condition[] => [
  ...FAMILIES.flatMap((family): Condition[] => [
    [(v) => Math.abs(v.length(`${family}.compression-per-level`) - 7) > 0, 'give one method for each of the 7 levels.'],
    [
      (v) => v.number(`${family}.ribbon-filter-above-level`) >= 0 && v.number(`${family}.format-version`, 2) < 5,
      'set format-version to 5, or remove ribbon-filter-above-level.',
    ],
  ]),
  ...FAMILIES.map((family): Condition => [
    (v) => v.number(`${family}.num-levels`) > 7 && (family.startsWith('rocksdb') || !isOn(v, 'raft-engine.enable')),
    'give at most 7.',
  ]),
  ...['rocksdb', 'raftdb'].map((db): Condition => [
    (v) => isOn(v, `${db}.enable-unordered-write`) && isOn(v, `${db}.titan.enabled`),
    'turn enable-unordered-write off, since Titan cannot work with it.',
  ]),
  [
    (v) => isOn(v, 'raftdb.enable-unordered-write') && v.value('raftdb.enable-pipelined-write', true) === true,
    'turn one of the two off.',
  ],
  ...['jobs', 'flushes'].map((name): Condition => [
    (v) => v.number(`rocksdb.max-background-${name}`) < 0,
    'give at least 1.',
  ]),
  [(v) => v.number('rocksdb.raftcf.write-buffer-limit') >= 0, 'remove it: this column family takes no limit.'],
  [
    (v) => !v.before('v8.0.0') && /^(normal|fallback)$/.test(String(v.value('rocksdb.writecf.titan.blob-run-mode'))),
    'remove it: only defaultcf can use Titan.',
  ],
  [
    (v) => !v.before('v7.5.1') && isOn(v, 'rocksdb.titan.enabled') && isOn(v, 'storage.enable-ttl'),
    'turn one of the two off.',
  ],
];

function folders(): Condition[] {
  const shared = (one: Folder, other: Folder, withRaftEngine?: boolean): Condition => [
    (v) => {
      const path = folder(v, one);
      if (path === undefined || path !== folder(v, other)) return false;
      return withRaftEngine === undefined || (!isPartitioned(v) && isOn(v, 'raft-engine.enable') === withRaftEngine);
    },
    other === 'db' ? `give ${one} another folder than RocksDB's.` : `give ${one} and ${other} a folder each.`,
  ];
  return [
    shared('raft-engine.dir', 'raftstore.raftdb-path'),
    shared('raft-engine.dir', 'db', true),
    shared('raftstore.raftdb-path', 'db', false),
    shared('rocksdb.wal-dir', 'raftdb.wal-dir', false),
  ];
}

const raftEngine = (): Condition[] => [
  [
    (v) => v.number('raft-engine.purge-threshold') < v.number('raft-engine.target-file-size') && !isPartitioned(v),
    'make purge-threshold at least target-file-size.',
  ],
  [
    (v) => v.number('raft-engine.format-version') === 1 && isOn(v, 'raft-engine.enable-log-recycle'),
    'use format-version 2, or set enable-log-recycle to false.',
  ],
  [
    (v) => isOn(v, 'raft-engine.prefill-for-recycle') && v.value('raft-engine.enable-log-recycle') === false,
    'turn prefill-for-recycle off too.',
  ],
];

function storage(): Condition[] {
  const lacks = (key: string, isUsed: (value: unknown) => boolean): Condition => [
    (v) => isPartitioned(v) && isUsed(v.value(key)),
    `remove ${key}, which this engine does not support.`,
  ];
  return [
    [
      (v) => v.number('storage.api-version') === 2 && v.value('storage.enable-ttl') === false,
      'set storage.enable-ttl to true, which version 2 needs.',
    ],
    [
      (v) => v.number('storage.max-ts.max-drift') <= v.number('storage.max-ts.cache-sync-interval'),
      'make max-drift longer than cache-sync-interval.',
    ],
    lacks('rocksdb.wal-dir', Boolean),
    lacks('rocksdb.titan.enabled', (value) => value === true),
    lacks('raftstore.use-delete-range', (value) => value === true),
    lacks('raft-engine.enable', (value) => value === false),
  ];
}

function inMemoryEngine(): Condition[] {
  const size = (v: Reading) => (isOn(v, 'in-memory-engine.enable') ? memoryEngineSize(v) : NaN);
  const sized = (v: Reading, name: string) => (size(v) >= 0 ? v.number(`in-memory-engine.${name}`) : NaN);
  const evictsAt = (v: Reading) =>
    v.has('in-memory-engine.evict-threshold')
      ? sized(v, 'evict-threshold')
      : size(v) - Math.min(Math.floor(size(v) / 10), 200 * MIB);
  return [
    [(v) => isOn(v, 'in-memory-engine.enable') && isOn(v, 'storage.enable-ttl'), 'turn one of the two off.'],
    [(v) => sized(v, 'evict-threshold') >= size(v), 'set capacity above evict-threshold.'],
    [
      (v) => sized(v, 'stop-load-threshold') > evictsAt(v),
      'make stop-load-threshold at most evict-threshold, which by default is up to a tenth below capacity.',
    ],
    [(v) => sized(v, 'gc-run-interval') < 10 || sized(v, 'gc-run-interval') > 600, 'give from "10s" to "10m".'],
    [(v) => sized(v, 'load-evict-interval') < 120, 'give at least "2m".'],
    [
      (v) => sized(v, 'cross-check-interval') > 0 && v.value('gc.enable-compaction-filter') === false,
      'remove cross-check-interval, or turn the compaction filter on.',
    ],
  ];
}

/** Whether some of the three files of TLS are named and some not. With TLS between components, the operator names all. */
export function namesSomeFiles(v: Reading, keys: readonly string[]): boolean {
  if (valueAt(v.file.member.shared, ['tlsCluster', 'enabled'])) return false;
  const count = keys.filter((key) => v.value(key, '') !== '').length;
  return count > 0 && count < keys.length;
}

export const ALL_FILES_FIX = 'remove these keys, and turn on TLS for the whole cluster.';
const MASTER_KEY = 'security.encryption.master-key';

function security(): Condition[] {
  const lacks = (type: string, key: string): Condition => [
    (v) => v.value(`${MASTER_KEY}.type`) === type && v.value(`${MASTER_KEY}.${key}`, '') === '',
    `set the master key's ${key}.`,
  ];
  return [
    [(v) => namesSomeFiles(v, ['security.ca-path', 'security.cert-path', 'security.key-path']), ALL_FILES_FIX],
    ...[MASTER_KEY, 'security.encryption.previous-master-key'].map((key): Condition => [
      (v) => !v.has(`${key}.type`) && isPlainObject(v.value(key)),
      'give that section a type: "file", "kms" or "plaintext".',
    ]),
    [
      (v) =>
        /-ctr$/i.test(String(v.value('security.encryption.data-encryption-method'))) &&
        v.value(`${MASTER_KEY}.type`, v.has(MASTER_KEY) ? undefined : 'plaintext') === 'plaintext',
      `add [${MASTER_KEY}], with the type "kms" or "file".`,
    ],
    lacks('file', 'path'),
    lacks('kms', 'key-id'),
    [
      (v) =>
        v.value(`${MASTER_KEY}.type`) === 'kms' &&
        v.value(`${MASTER_KEY}.vendor`) === 'azure' &&
        !v.has(`${MASTER_KEY}.azure`),
      `add [${MASTER_KEY}.azure].`,
    ],
  ];
}

const SHARED: Conditions = {
  'raftstore server': raft,
  'coprocessor raftstore': regions,
  'readpool server': readPools,
  'rocksdb raftdb': rocksdb,
  'raft-engine': raftEngine,
  'raft-engine raftstore rocksdb raftdb': folders,
  storage,
  security,
  'resource-metering': () => [
    [
      (v) => v.number('resource-metering.report-receiver-interval') > 500 * v.number('resource-metering.precision'),
      'make report-receiver-interval at most 500 times precision.',
    ],
  ],
};

/** The proxy lags behind TiKV's releases, and is given its `memory-usage-limit` by TiFlash. */
const ONLY_TIKV: Conditions = {
  'in-memory-engine': inMemoryEngine,
  'memory-usage-limit': () => [
    [
      (v) => blockCache(v) + writeBuffers(v) > v.number('memory-usage-limit'),
      'lower the block cache to about 60% of memory-usage-limit, or remove memory-usage-limit.',
    ],
    // Under a memory limit, `config-exceeds-limits` knows the size of the default cache.
    [
      (v) => v.number('memory-usage-limit') === 0 && Number.isNaN(blockCache(v)) && Number.isNaN(v.limit('memory')),
      'remove memory-usage-limit: TiKV takes 0 as a limit, which its block cache exceeds.',
    ],
  ],
  rocksdb: () => [
    [
      (v) => !v.has('memory-usage-limit') && !isPartitioned(v) && 3 * writeBuffers(v) > 2 * blockCache(v),
      'keep write-buffer-limit under two thirds of the block cache, or set a memory-usage-limit that holds both.',
    ],
    [
      (v) => v.number('rocksdb.max-open-files') > 1_000_000,
      "lower it: TiKV exits if it is above the container's limit of open files, which is often 1048576.",
      'maybe',
    ],
  ],
  server: () => [
    [(v) => !v.before('v8.5.7') && v.number('server.grpc-raft-conn-num') === 0, 'give at least 1.'],
    [
      (v) => !v.before('v8.5.7') && v.number('server.grpc-raft-conn-num') > v.number('server.raft-client-queue-size'),
      'make raft-client-queue-size at least grpc-raft-conn-num.',
    ],
  ],
  'log-backup': () => [
    [(v) => !v.before('v8.0.0') && v.number('log-backup.initial-scan-rate-limit') < 1024, 'give at least "1KiB".'],
  ],
  security: () => [
    [
      (v) => v.before('v8.3.0') && /^(on|off|marker)$/i.test(String(v.value('security.redact-info-log'))),
      'give true or false, without quotes. Words need v8.3.',
    ],
  ],
};

export function* tikvConflicts(file: ConfigFile): Iterable<Conflict> {
  const own = file.program === 'tikv' ? conditionsFor(file, ONLY_TIKV) : [];
  yield* conflictsIn(file, [...conditionsFor(file, SHARED), ...own]);
  const labels = setting(file, 'server.labels');
  for (const name of isPlainObject(labels) ? Object.keys(labels) : []) {
    if (hasToken(name) || /^\$?[a-z\d]([-\w./]*[a-z\d])?$/i.test(name)) continue;
    yield [`has the label "${name}" in server.labels`, 'use letters and digits, with - _ . or / only between them.'];
  }
}
