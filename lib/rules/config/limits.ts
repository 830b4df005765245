/** Settings against the limits of the pod that reads them. */
import { show } from '../../core/errors';
import { parseQuantity } from '../../core/quantity';
import { isBelow } from '../../core/version';
import { type Cluster, tikvVersionOf } from '../../model/cluster';
import { STORES } from '../../model/components';
import { JOB_KINDS, jobsOf, modeOf, targetOf } from '../backup/jobs';
import type { ObjectIndex } from '../object-index';
import { at } from '../report';
import { defineRule, type Report } from '../rule';
import { type Condition, conflictsIn, Reading } from './conditions';
import {
  type ConfigFile,
  configFileOf,
  configFilesOf,
  isCertain,
  type Program,
  SETTINGS_SOURCES,
  titleOf,
} from './files';
import {
  blockCache,
  buffersInPod,
  cacheInPod,
  isPartitioned,
  MIB,
  usesUnifiedPool,
  writeBuffers,
} from './tikv-defaults';

const POOLS = [
  'raftstore.store-pool-size',
  'raftstore.apply-pool-size',
  'rocksdb.max-background-jobs',
  'rocksdb.max-background-flushes',
];

const MOST_READERS = 'readpool.unified.max-thread-count';

const tooManyThreads = (): Condition[] => [
  ...POOLS.map((key): Condition => [
    // RocksDB's jobs are never fewer than 2 by default.
    (v) => v.number(key, key.endsWith('jobs') ? 2 : undefined) > Math.floor(10 * v.limit('cpu')),
    'raise the CPU limit or lower the threads: each thread of this pool needs 100m.',
  ]),
  [
    (v) => v.number('storage.scheduler-worker-pool-size') > Math.max(4, Math.floor(v.limit('cpu'))),
    'give at most 4, or one for each whole core of the limit.',
  ],
  [
    (v) => usesUnifiedPool(v) && v.number(MOST_READERS) > Math.max(4, 10 * Math.floor(v.limit('cpu'))),
    'give at most 4, or 10 for each whole core of the limit.',
  ],
];

const tooFewReaders = (): Condition[] => [
  [
    (v) =>
      usesUnifiedPool(v) &&
      !v.has(MOST_READERS) &&
      v.number('readpool.unified.min-thread-count') >
        v.number(MOST_READERS, Math.max(4, Math.floor(0.8 * v.limit('cpu')))),
    'lower min-thread-count, or set max-thread-count too. Its default is 80% of the cores, and at least 4.',
  ],
];

const CACHE_FIX = 'lower the block cache to about 45% of the limit, or remove its size, and TiKV does that itself.';

const tooMuchMemory = (): Condition[] => [
  [(v) => v.number('memory-usage-limit') > v.limit('memory'), "lower it to about 75% of the pod's limit."],
  [(v) => !v.has('memory-usage-limit') && blockCache(v) + buffersInPod(v) > v.limit('memory'), CACHE_FIX],
  [
    // Where both are given, `config-fails-startup` compares them.
    (v) =>
      cacheInPod(v) + buffersInPod(v) > v.number('memory-usage-limit') &&
      !(blockCache(v) + writeBuffers(v) > v.number('memory-usage-limit')),
    'set storage.block-cache.capacity to about 60% of memory-usage-limit, less any write-buffer-limit. Defaults follow the pod.',
  ],
  [
    // By default, TiKV allows itself 75% of the pod, or all of it for the partitioned engine's write buffers.
    (v) =>
      !v.has('memory-usage-limit') &&
      Number.isNaN(blockCache(v)) &&
      cacheInPod(v) + writeBuffers(v) > (isPartitioned(v) ? 1 : 0.75) * v.limit('memory'),
    "lower write-buffer-limit to about 20% of the pod's limit.",
  ],
];

/** A cache or quota that the pod could not fill and live. */
function quotas(keys: string, unit = 1): Condition[] {
  const fix = "lower it to well under the pod's limit, or raise that.";
  return keys.split(/\s+/).map((key) => [(v) => v.number(key) * unit >= v.limit('memory'), fix]);
}

const crowdedTikv = (): Condition[] => [
  // At 60%, the memory that TiKV allows itself, five thirds of the cache, reaches the pod's limit.
  [(v) => blockCache(v) > 0.6 * v.limit('memory'), CACHE_FIX],
  [
    (v) =>
      v.value('in-memory-engine.enable') === true &&
      v.number('in-memory-engine.capacity') + cacheInPod(v) > 0.75 * v.limit('memory'),
    'keep the in-memory engine and the block cache together under 60% of the limit.',
  ],
  ...quotas(`storage.memory-quota rocksdb.write-buffer-limit raft-engine.memory-limit server.grpc-memory-pool-quota
    server.end-point-memory-quota cdc.sink-memory-quota cdc.old-value-cache-memory-quota resolved-ts.memory-quota
    log-backup.initial-scan-pending-memory-quota pessimistic-txn.in-memory-instance-size-limit`),
];

const crowdedTidb = (): Condition[] => [
  ...quotas('performance.server-memory-quota performance.txn-total-size-limit'),
  ...quotas('tikv-client.copr-cache.capacity-mb', MIB),
];

const crowdedTiflash = (): Condition[] =>
  quotas(`profiles.default.max_memory_usage_for_all_queries mark_cache_size minmax_index_cache_size
    delta_index_cache_size column_cache_long_term_size`);

const moreThanCores = (key: string, round: (cores: number) => number, fix: string): Condition => [
  (v) => v.number(key) > Math.max(1, round(v.limit('cpu'))),
  fix,
];

const ignoredThreads = (): Condition[] =>
  ['backup', 'log-backup'].map((section) =>
    moreThanCores(`${section}.num-threads`, Math.floor, 'give at most one thread for each whole core of the limit.'),
  );

const throttledTidb = (): Condition[] => [
  moreThanCores('performance.max-procs', Math.ceil, 'remove it, and TiDB follows the limit.'),
];

const [EXITS, KILLED] = ['does not start', 'can be killed for its memory'];

/** The limit that some conditions are about, those conditions, and what the program then does. The gravest first. */
const CHECKS: Readonly<Partial<Record<Program, readonly (readonly ['cpu' | 'memory', () => Condition[], string])[]>>> =
  {
    tikv: [
      ['cpu', tooManyThreads, EXITS],
      ['cpu', tooFewReaders, EXITS],
      ['memory', tooMuchMemory, EXITS],
      ['memory', crowdedTikv, KILLED],
      ['cpu', ignoredThreads, 'uses its default instead'],
    ],
    'tiflash-proxy': [['cpu', tooManyThreads, EXITS]],
    tidb: [
      ['memory', crowdedTidb, KILLED],
      ['cpu', throttledTidb, 'is throttled under load'],
    ],
    tiflash: [['memory', crowdedTiflash, KILLED]],
    ticdc: [['memory', () => quotas('sorter.cache-size-in-mb', MIB), KILLED]],
  };

/** TiFlash rounds its cores down, and so does TiKV before v6.6, except in the last patches of some series. */
function* withoutWholeCore(cluster: Cluster): Iterable<Report> {
  for (const name of STORES) {
    const spec = cluster.spec[name];
    const cores = spec?.replicas && parseQuantity(spec.limits?.cpu);
    if (!cores || cores >= 1 || (name === 'tikv' && !isBelow(tikvVersionOf(cluster), 'v6.6.0'))) continue;
    const rest = `is ${show(spec.limits?.cpu)}, which it counts as no cores, so it may never start.`;
    yield at(`spec.${name}.limits.cpu`, rest, { fix: 'give it a whole core, or no CPU limit.', severity: 'warning' });
  }
}

export const configExceedsLimits = defineRule({
  id: 'config-exceeds-limits',
  severity: 'error',
  summary: "A cache, a quota or a thread pool does not fit the pod's limits.",
  cause:
    "TiKV compares its block cache and thread pools with the container's limits, and exits if they are too large, " +
    'which is an error. Under a CPU limit below 200m, even its defaults are. It is a warning where the program starts, ' +
    'but may use more memory than the pod has, or more threads than it can run, and where TiFlash ' +
    'or an old TiKV has less than a core.',
  fix: 'lower the setting, or raise the limit.',
  sources: [...SETTINGS_SOURCES, 'https://github.com/pingcap/tiflash/issues/9488'],
  kinds: ['TidbCluster'],
  *check(cluster, { index }) {
    yield* withoutWholeCore(cluster);
    for (const file of configFilesOf(index, cluster)) {
      const isEmpty = Object.keys(file.settings).length === 0;
      if (file.problem || (isEmpty && !(new Reading(file).limit('cpu') < 1))) continue;
      const blamed = new Set<string>();
      for (const [resource, conditions, result] of CHECKS[file.program] ?? []) {
        if (file.member.spec.limits?.[resource] === undefined) continue;
        const isFatal = result === EXITS && isCertain(file);
        const said = result === EXITS && !isFatal ? 'may not start' : result;
        for (const [what, fix] of conflictsIn(file, conditions(), blamed)) {
          yield at(file.path, `${what}, so ${titleOf(file)} ${said}.`, {
            fix,
            severity: isFatal ? 'error' : 'warning',
          });
        }
      }
    }
  },
});

/** The clusters of which BR takes snapshots. */
function backedUp(index: ObjectIndex): Set<Cluster | undefined> {
  const targets = JOB_KINDS.flatMap((kind) =>
    index.all(kind).flatMap((owner) =>
      jobsOf(owner)
        .filter((job) => job.type === 'backup' && modeOf(job) === 'snapshot')
        .map((job) => targetOf(index, owner, job)),
    ),
  );
  return new Set(targets);
}

/** The most threads that TiKV backs up with. Without a CPU limit that follows the node, which may be large. */
function backupThreads(v: Reading): number {
  const [given, cores] = [v.number('backup.num-threads'), v.limit('cpu') || Infinity];
  return given > 0 && given <= cores ? given : Math.floor(Math.min(8, Math.max(1, cores / 2)));
}

function backupMemory(file: ConfigFile) {
  const v = new Reading(file);
  const [limit, threads] = [v.limit('memory'), backupThreads(v)];
  const size = v.number('backup.sst-max-size', v.before('v8.4.0') ? '144MiB' : '384MiB');
  const cache = cacheInPod(v);
  // A cache that is too large by itself has a finding of its own.
  return !v.isDoubtful && cache <= 0.6 * limit && cache + threads * size > limit ? { limit, threads, size } : undefined;
}

export const backupExceedsTikvMemory = defineRule({
  id: 'backup-exceeds-tikv-memory',
  severity: 'warning',
  summary: "BR's snapshots can take more memory than TiKV's limit leaves beside the block cache.",
  cause:
    'Each backup thread builds a file of up to `backup.sst-max-size` in memory, by default 384 MiB from v8.4.0, ' +
    'on all stores at once. Without a CPU ' +
    "limit, TiKV has one such thread for every two of the node's cores, up to 8. The rule needs the backup in the " +
    'same manifests as the cluster.',
  fix: "set backup.num-threads in TiKV's config, or raise its memory. Either restarts the stores one by one.",
  sources: [
    'https://github.com/tikv/tikv/issues/9331',
    'https://github.com/tikv/tikv/blob/v8.5.5/components/backup/src/writer.rs',
  ],
  kinds: ['TidbCluster'],
  *check(cluster, { index }) {
    const memory = cluster.spec.tikv?.limits?.memory;
    const file = memory !== undefined && index.derive(backedUp).has(cluster) && configFileOf(index, cluster, 'tikv');
    const used = file && !file.problem && backupMemory(file);
    if (!used) return;
    const { limit, threads, size } = used;
    const fitting = Math.floor(limit / 4 / size);
    const files = `${threads} ${threads === 1 ? 'file' : 'files'} of ${Math.round(size / MIB)} MiB`;
    const rest = `lets a backup build up to ${files} in memory, which beside the block cache can exceed the limit of ${memory}.`;
    const fix =
      fitting > 0
        ? `set backup.num-threads to ${fitting} in tikv.config, or raise TiKV's memory. Either restarts the stores one by one.`
        : "raise TiKV's memory, or lower backup.num-threads and backup.sst-max-size in tikv.config.";
    yield at(file.path, rest, { fix });
  },
});
