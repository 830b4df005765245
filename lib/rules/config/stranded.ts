/** Changes of settings that are safe in one direction, or in the right company, and otherwise cut a store off its data. */
import { isPlainObject } from '../../core/objects';
import { hasToken } from '../../core/tokens';
import { isBelow } from '../../core/version';
import { type Cluster, inherited, membersOf } from '../../model/cluster';
import { same } from '../diff/values';
import { at } from '../report';
import type { ChangeContext, Report } from '../rule';
import { type ConfigFile, configFileOf, setting, titleOf } from './files';
import { lostFolders, otherStorage } from './tiflash-stored';
import { fewerLevels, movedFolders, outgrownRegions } from './tikv-stored';

function* expiry(was: ConfigFile, is: ConfigFile): Iterable<Report> {
  const [from, to] = [was, is].map((file) => setting(file, 'storage.enable-ttl') ?? false);
  const staysOnFirstApi = [was, is].every((file) => (setting(file, 'storage.api-version') ?? 1) === 1);
  if (typeof from !== 'boolean' || to !== !from || !staysOnFirstApi) return;
  yield at(is.path, `turns storage.enable-ttl ${to ? 'on' : 'off'}, after which TiKV refuses the data that it has.`);
}

function* titan(was: ConfigFile, is: ConfigFile): Iterable<Report> {
  const [from, to] = [was, is].map((file) => setting(file, 'rocksdb.titan.enabled'));
  // From v7.6, a new store has Titan, and a store keeps what it had when the key is left out.
  const wasOn = from === true || (from === undefined && !isBelow(was.version, 'v7.6.0'));
  const isOff = to === false || (to === undefined && isBelow(is.version, 'v7.6.0'));
  if (!wasOn || !isOff || setting(was, 'rocksdb.defaultcf.titan.blob-run-mode') === 'fallback') return;
  yield at(is.path, 'turns Titan off, and a store that has any value in Titan then does not start.', {
    severity: 'warning',
    fix: 'first set rocksdb.defaultcf.titan.blob-run-mode to "fallback", and wait until no store has a blob file.',
  });
}

/** What says which key it is. The rest is how to reach it. */
function identity(file: ConfigFile, name: string): unknown[] | undefined {
  const key = setting(file, `security.encryption.${name}`);
  if (!isPlainObject(key) || key.type === 'plaintext') return undefined;
  return [key.type, key.type === 'file' ? key.path : key['key-id']];
}

function* masterKey(was: ConfigFile, is: ConfigFile): Iterable<Report> {
  const [old, now] = [identity(was, 'master-key'), identity(is, 'master-key')];
  const previous = identity(is, 'previous-master-key');
  const encrypts = /-ctr$/i.test(String(setting(was, 'security.encryption.data-encryption-method')));
  if (!encrypts || !old || same(old, now) || same(old, previous)) return;
  if ([old, now, previous].flat().some(hasToken)) return;
  // Another path or alias may lead to the same key.
  const mayBeSame = [now, previous].some((key) => key?.[0] === old[0]);
  const result = `${titleOf(was)} ${mayBeSame ? 'may be unable to' : 'cannot'} decrypt its data`;
  yield at(is.path, `no longer names the master key that the data is encrypted with, so ${result}.`, {
    severity: mayBeSame ? 'warning' : 'error',
    fix: 'give the old key as [security.encryption.previous-master-key], until every pod has restarted.',
  });
}

/** A store's file before and after, which is empty where it has none. Undefined if either is unknown, or nothing changes. */
export function filesAround(
  program: 'tikv' | 'tiflash' | 'tiflash-proxy',
  before: Cluster,
  after: Cluster,
  { oldIndex, index }: ChangeContext,
): readonly [was: ConfigFile, is: ConfigFile] | undefined {
  const files = [configFileOf(oldIndex, before, program), configFileOf(index, after, program)];
  const either = files[1] ?? files[0];
  if (!either || files.some((file) => file?.problem ?? file?.misfits?.some(({ needs }) => needs))) return undefined;
  const [was, is] = [before, after].map((cluster, i): ConfigFile | undefined => {
    const member = membersOf(cluster).find(({ name }) => name === either.member.name);
    if (!member) return undefined;
    // A key that the operator drops is certainly at its default.
    if (files[i]) return { ...files[i], misfits: undefined };
    return {
      ...either,
      member,
      version: inherited(member, 'version').value,
      raw: '',
      settings: {},
      misfits: undefined,
    };
  });
  return was && is && !(was.version === is.version && same(was.raw, is.raw)) ? [was, is] : undefined;
}

export function* strandedData(before: Cluster, after: Cluster, context: ChangeContext): Iterable<Report> {
  for (const program of ['tikv', 'tiflash', 'tiflash-proxy'] as const) {
    const [was, is] = filesAround(program, before, after, context) ?? [];
    if (!was || !is) continue;
    // An upgrade alone can move a folder.
    if (program !== 'tiflash') yield* movedFolders(was, is);
    if (same(was.raw, is.raw)) continue;
    if (program !== 'tiflash') yield* masterKey(was, is);
    if (program === 'tikv') {
      yield* [...expiry(was, is), ...titan(was, is), ...fewerLevels(was, is), ...outgrownRegions(was, is)];
    }
    if (program === 'tiflash') yield* [...lostFolders(was, is), ...otherStorage(was, is)];
  }
}
