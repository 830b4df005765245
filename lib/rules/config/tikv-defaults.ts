/** What TiKV ends up with for the keys whose default follows another key, or the pod. */
import { valueAt } from '../../core/objects';
import { isOpen } from '../general/placeholders';
import type { Reading } from './conditions';
import { setting } from './files';

export const MIB = 2 ** 20;

export const FAMILIES = [
  'rocksdb.defaultcf',
  'rocksdb.writecf',
  'rocksdb.lockcf',
  'rocksdb.raftcf',
  'raftdb.defaultcf',
];

export const isPartitioned = (v: Reading): boolean =>
  v.has('storage.engine') && /^(partitioned-raft-kv|raft-kv2)$/.test(String(v.value('storage.engine')));

/** Reads share the unified pool unless their own section says otherwise, or is tuned. */
export function usesUnifiedPool(v: Reading): boolean {
  const isTuned = (pool: string) =>
    v.has(`readpool.${pool}`) ||
    (pool === 'coprocessor' && (v.has('server.end-point-concurrency') || v.has('server.end-point-stack-size')));
  return ['storage', 'coprocessor'].some(
    (pool) => setting(v.file, `readpool.${pool}.use-unified-pool`) ?? !isTuned(pool),
  );
}

/** If three column families each give a size, as they did before they shared a cache, TiKV takes the sum instead. */
export function blockCache(v: Reading): number {
  const sizes = FAMILIES.filter((name) => name !== 'rocksdb.raftcf').map((name) => `${name}.block-cache-size`);
  if (!sizes.slice(0, 3).every((key) => v.has(key))) return v.number('storage.block-cache.capacity');
  return sizes.filter((key) => v.has(key)).reduce((sum, key) => sum + v.number(key), 0);
}

/** The block cache, or else its default share of the pod. */
export function cacheInPod(v: Reading): number {
  const given = blockCache(v);
  return Number.isNaN(given) ? (isPartitioned(v) ? 0.3 : 0.45) * v.limit('memory') : given;
}

export const writeBuffers = (v: Reading): number => v.number('rocksdb.write-buffer-limit') || 0;

/** Only the partitioned engine limits its write buffers by default. */
export const buffersInPod = (v: Reading): number =>
  !v.has('rocksdb.write-buffer-limit') && isPartitioned(v)
    ? Math.min(0.2 * v.limit('memory'), 8192 * MIB)
    : writeBuffers(v);

/** What a new store takes for each of the four limits of a region. */
const REGION_DEFAULTS = {
  'split-size': (v: Reading) => `${isPartitioned(v) ? 10240 : v.before('v8.4.0') ? 96 : 256}MiB`,
  'max-size': (v: Reading) => `${(1.5 * region(v, 'split-size')) / MIB}MiB`,
  'split-keys': (v: Reading) => Math.floor((region(v, 'split-size') / MIB) * 10_000),
  'max-keys': (v: Reading) => 3 * Math.floor(region(v, 'split-keys') / 2),
};

export type RegionLimit = keyof typeof REGION_DEFAULTS;

export const regionKey = (name: RegionLimit): string => `coprocessor.region-${name}`;

/** The two sizes were once under `raftstore`, where they still count unless they are 0. */
export function region(v: Reading, name: RegionLimit): number {
  const [key, old] = [regionKey(name), `raftstore.region-${name}`];
  if (v.has(key)) return v.number(key);
  return (name.endsWith('size') && v.number(old)) || v.number(key, REGION_DEFAULTS[name](v));
}

/** From this release, a store keeps its last value for each limit of a region that is left out. */
export const KEEPS_REGION_LIMITS = 'v8.5.3';

/** Without a capacity, the engine takes a fifth of the block cache, or is off where that is too little. Then NaN. */
export function memoryEngineSize(v: Reading): number {
  if (v.has('in-memory-engine.capacity')) return v.number('in-memory-engine.capacity');
  const size = 0.2 * cacheInPod(v);
  return size >= 512 * MIB && size > region(v, 'split-size') ? Math.min(size, 5120 * MIB) : NaN;
}

function shortest(path: string): string {
  const names: string[] = [];
  for (const name of path.split('/')) {
    if (name === '..') names.pop();
    else if (name !== '' && name !== '.') names.push(name);
  }
  return `/${names.join('/')}`;
}

const inside = (parent: string | undefined, name: string) => parent && shortest(`${parent}/${name}`);

function dataFolder({ file }: Reading, name: string): string | undefined {
  const { dataSubDir = '', config } = file.member.spec;
  if (file.program === 'tikv') return isOpen(dataSubDir) ? undefined : inside(`/var/lib/tikv/${dataSubDir}`, name);
  // TiFlash's own file can give the proxy another folder.
  return JSON.stringify(valueAt(config, ['config']) ?? '').includes('data-dir') ? undefined : `/data0/proxy/${name}`;
}

const kvFolder = (v: Reading) => dataFolder(v, 'db');

const FOLDER_DEFAULTS = {
  'raftstore.raftdb-path': (v: Reading) => dataFolder(v, 'raft'),
  'raft-engine.dir': (v: Reading): string | undefined =>
    setting(v.file, 'raftstore.raftdb-path') && !v.before('v7.6.0')
      ? inside(folder(v, 'raftstore.raftdb-path'), 'raft-engine')
      : dataFolder(v, 'raft-engine'),
  'raft-engine.spill-dir': () => undefined,
  'rocksdb.wal-dir': kvFolder,
  'raftdb.wal-dir': (v: Reading): string | undefined => folder(v, 'raftstore.raftdb-path'),
  'rocksdb.titan.dirname': (v: Reading) => inside(kvFolder(v), 'titandb'),
  'raftdb.titan.dirname': (v: Reading): string | undefined => inside(folder(v, 'raftstore.raftdb-path'), 'titandb'),
};

/** A key that names a folder, or `db` for RocksDB's own, which no key moves. */
export type Folder = keyof typeof FOLDER_DEFAULTS | 'db';

/** A path in its shortest form. Undefined if there is none, or it cannot be known. */
export function folder(v: Reading, key: Folder): string | undefined {
  if (key === 'db') return kvFolder(v);
  if ((setting(v.file, key) ?? '') === '') return FOLDER_DEFAULTS[key](v);
  const path = v.value(key);
  return typeof path === 'string' && !v.isDoubtful ? shortest(path) : undefined;
}
