/** Changes of TiKV's settings against what a store has on its disk: its folders, and the settings of its last start. */
import { isAtLeast } from '../../core/version';
import { isPlaceholder } from '../general/placeholders';
import { at, listed } from '../report';
import type { Report } from '../rule';
import { Reading } from './conditions';
import { type ConfigFile, isCertain, setting, titleOf } from './files';
import { FAMILIES, type Folder, folder, KEEPS_REGION_LIMITS, region, regionKey } from './tikv-defaults';

const hasRaftEngine = (v: Reading) => v.value('raft-engine.enable') !== false;

/** From v7.6, a new store has Titan unless it has TTL. */
const mayHaveTitan = (v: Reading) =>
  v.value('rocksdb.titan.enabled', !v.before('v7.6.0') && v.value('storage.enable-ttl') !== true) === true;

/** When a folder must stay. `maybe` marks one that TiKV does not compare, and that may be empty. */
const FOLDERS: readonly (readonly [Folder, matters: (was: Reading, is: Reading) => boolean, certainty?: 'maybe'])[] = [
  ['raftstore.raftdb-path', () => true],
  ['raft-engine.dir', (was, is) => hasRaftEngine(was) || is.before('v7.6.0')],
  ['raft-engine.spill-dir', hasRaftEngine, 'maybe'],
  ['rocksdb.titan.dirname', mayHaveTitan, 'maybe'],
  ['raftdb.titan.dirname', (was) => !hasRaftEngine(was) && was.value('raftdb.titan.enabled') === true, 'maybe'],
];

/** The two `wal-dir` are compared as text, so their types carry a tag instead. */
export function* movedFolders(was: ConfigFile, is: ConfigFile): Iterable<Report> {
  let movesRaftdb = false;
  for (const [key, matters, certainty] of FOLDERS) {
    // A change of `dataSubDir` has a rule of its own.
    const [old, now] = [new Reading({ ...was, member: is.member }), new Reading(is)];
    const [from, to] = [folder(old, key), folder(now, key)];
    if (from && isPlaceholder(setting(is, key))) {
      const fix = `fill it in with "${from}", or replace the stores one by one.`;
      yield at(is.path, `gives ${key} a placeholder, which may move it from ${from}.`, { severity: 'warning', fix });
    }
    if (!from || from === to || (!to && key !== 'raft-engine.spill-dir')) continue;
    if (!matters(old, now) || old.isDoubtful || now.isDoubtful) continue;
    const isGiven = [was, is].some((file) => setting(file, key));
    // Some defaults follow `raftdb-path`.
    if (movesRaftdb && !isGiven && key.startsWith('raft')) continue;
    movesRaftdb ||= key === 'raftstore.raftdb-path';
    // This default depends on the release, which must then be known. The Raft engine is on by default from v6.1.
    const isDerived =
      key === 'raft-engine.dir' &&
      [was, is].some((file) => !setting(file, key) && setting(file, 'raftstore.raftdb-path'));
    const isKnown = is.program === 'tikv' && [was, is].every(({ version }) => isAtLeast(version, 'v6.1.0'));
    const isSure = !certainty && (!isDerived || isKnown) && (isGiven || isCertain(is));
    const what = to ? `moves ${key} from ${from} to ${to}` : `no longer has ${from} as ${key}`;
    const why = isGiven ? '' : ', since that follows raftstore.raftdb-path from v7.6';
    const result = !isSure ? 'loses any files that it has there' : 'cannot use the data that it has';
    yield at(is.path, `${what}${why}, after which ${titleOf(is)} ${result}.`, {
      severity: isSure ? 'error' : 'warning',
      fix: `set ${key} to "${from}", or replace the stores one by one.`,
    });
  }
}

export function* fewerLevels(was: ConfigFile, is: ConfigFile): Iterable<Report> {
  const [old, now] = [new Reading(was), new Reading(is)];
  const families = FAMILIES.filter((name) => name.startsWith('rocksdb') || !(hasRaftEngine(old) || hasRaftEngine(now)));
  const keys = families.map((name) => `${name}.num-levels`).filter((key) => now.number(key) < old.number(key));
  if (keys.length === 0 || old.isDoubtful || now.isDoubtful) return;
  yield at(is.path, `lowers ${listed(keys)}, and a store with a file on a level that is gone then does not start.`, {
    severity: 'warning',
    fix: 'keep the number of levels, or replace the stores one by one.',
  });
}

const PAIRS = [
  ['split-size', 'max-size'],
  ['split-keys', 'max-keys'],
] as const;

/** Where one limit of a pair is set, and the store's last value for the other is on the wrong side of it. */
export function* outgrownRegions(was: ConfigFile, is: ConfigFile): Iterable<Report> {
  if (!isAtLeast(is.version, KEEPS_REGION_LIMITS)) return;
  for (const [split, max] of PAIRS) {
    // Defaults were smaller before v8.4, and a store of that time may still have them.
    const [old, now] = [new Reading({ ...was, version: 'v8.3.0' }), new Reading(is)];
    const [given, kept] = now.has(regionKey(split)) ? [split, max] : [max, split];
    if (!now.has(regionKey(given)) || now.has(regionKey(kept))) continue;
    const [value, last] = [region(now, given), region(old, kept)];
    // A maximum below the default of a new store is `config-fails-startup`'s to report.
    const clashes = given === split ? value > last : value < last && value >= region(now, kept);
    if (!clashes || old.isDoubtful || now.isDoubtful) continue;
    const isSure = old.has(regionKey(kept)) && isCertain(is);
    const side = given === split ? 'smaller' : 'larger';
    const result = isSure ? `That is ${side}, so it does not start` : `If that is ${side}, it does not start`;
    const rest = `sets ${regionKey(given)} without region-${kept}, for which a store keeps its last value. ${result}.`;
    yield at(is.path, rest, {
      severity: isSure ? 'error' : 'warning',
      fix: `set both, with region-${max} at about one and a half times region-${split}.`,
    });
  }
}

const BLOB_SIZE = 'rocksdb.defaultcf.titan.min-blob-size';

/** Keys that do not go back to their defaults when they are removed. */
export function* keptValues(was: ConfigFile, is: ConfigFile): Iterable<Report> {
  const [old, now] = [new Reading(was), new Reading(is)];
  const isDropped = (key: string) => old.has(key) && !now.has(key);
  const keepsLimits = isAtLeast(is.version, KEEPS_REGION_LIMITS) && [...outgrownRegions(was, is)].length === 0;
  const keys = (keepsLimits ? PAIRS.flat() : [])
    .filter((name) => isDropped(regionKey(name)) && region(old, name) !== region(now, name))
    .map(regionKey);
  const keepsBlobSize =
    isDropped(BLOB_SIZE) && isAtLeast(is.version, 'v7.6.0') && mayHaveTitan(old) && mayHaveTitan(now);
  if (keepsBlobSize && old.number(BLOB_SIZE) !== 32 * 1024) keys.push(BLOB_SIZE);
  if (keys.length === 0 || old.isDoubtful || now.isDoubtful) return;
  yield at(
    is.path,
    `no longer sets ${listed(keys)}, but a store keeps its last value, and only new ones take the default.`,
    {
      fix: 'write out the value that you want.',
    },
  );
}
