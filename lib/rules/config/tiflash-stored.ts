/** Changes of TiFlash's settings against what a store has on its disks and in its bucket. */
import { hasToken } from '../../core/tokens';
import { isPlaceholder } from '../general/placeholders';
import { at, listed } from '../report';
import type { Report } from '../rule';
import { Reading } from './conditions';
import { type ConfigFile, setting } from './files';
import { shown } from './values';

/** Without S3. For the default, it is enough to know whether that is below 4. */
const format = (v: Reading) => v.number('storage.format_version') || (v.before('v6.2.0') ? 3 : 4);
const plain = (folder: string) => `${folder.trim()}/`.replace(/\/+/g, '/').slice(0, -1);
const areKnown = (list: unknown): list is string[] =>
  Array.isArray(list) && list.every((folder) => typeof folder === 'string' && !hasToken(folder));

/** The folders that TiFlash ends up with in each list, after the operator's defaults. Undefined if they cannot be known. */
function foldersOf(file: ConfigFile): Record<string, string[]> | undefined {
  const [path, kvstore] = [setting(file, 'path'), setting(file, 'raft.kvstore_path')];
  // Under the old `path`, TiFlash reads none of the three lists.
  const old = typeof path === 'string' && !setting(file, 'storage.main') ? path.split(',') : undefined;
  const byVolume = (file.member.spec.storageClaims ?? []).map((_, i) => `/data${i}/db`);
  const main = old ?? setting(file, 'storage.main.dir') ?? byVolume;
  const given = old?.slice(0, 1) ?? setting(file, 'storage.latest.dir') ?? [];
  const named = old ? [] : (setting(file, 'storage.raft.dir') ?? (kvstore === undefined ? ['/data0/kvstore'] : []));
  const raft = kvstore ? [kvstore] : named;
  if (!areKnown(main) || !areKnown(given) || !areKnown(raft)) return undefined;
  const latest = (given.length > 0 ? given : main).map(plain);
  return {
    'storage.main.dir': main.slice(old && setting(file, 'path_realtime_mode') ? 1 : 0).map(plain),
    'storage.latest.dir': latest,
    'storage.raft.dir': raft.length > 0 ? raft.map(plain) : latest.map((folder) => `${folder}/kvstore`),
  };
}

export function* lostFolders(was: ConfigFile, is: ConfigFile): Iterable<Report> {
  // Volumes that are taken away have a rule of their own.
  const volumes = ({ member }: ConfigFile) => member.spec.storageClaims?.length ?? 0;
  const [old, now] = [foldersOf(was), foldersOf(is)];
  if (!old || !now || volumes(was) > volumes(is)) return;
  const lost = new Map<string, string>();
  for (const [key, folders] of Object.entries(old)) {
    for (const one of folders) if (!now[key]?.includes(one) && !lost.has(one)) lost.set(one, `${one} in ${key}`);
  }
  if (lost.size === 0) return;
  // From format 4, Raft data goes with the latest data, and its own folders hold only what an older format left.
  const isSure = format(new Reading(was)) < 4 || [...lost.values()].some((one) => !one.endsWith('raft.dir'));
  const isTemplate = [old, now].some((lists) => Object.values(lists).flat().some(isPlaceholder));
  const who = isSure ? 'TiFlash' : 'a store that was created before v6.2';
  yield at(is.path, `no longer has ${listed([...lost.values()])}, so ${who} would start without the data there.`, {
    severity: isSure && !isTemplate ? 'error' : 'warning',
    fix: 'name each such folder in that list, which may have held it by default. More may be added.',
  });
}

/** A store cannot go back below format 4, nor cross 100 either way. */
function refusesFormat(was: Reading, is: Reading): boolean {
  return (format(was) >= 4 && format(is) < 4) || format(was) < 100 !== format(is) < 100;
}

const [BUCKET, MODE] = ['storage.s3.bucket', 'flash.disaggregated_mode'];
const differ = (key: string, meaning: (text: string) => string) => (was: Reading, is: Reading) =>
  meaning(String(was.value(key))) !== meaning(String(is.value(key)));
const otherRoot = differ('storage.s3.root', (root) => plain(`/${root.trim()}`));

/** When a key's change cuts a store off, given that its bucket stays. */
const KEYS: Readonly<Record<string, (was: Reading, is: Reading) => unknown>> = {
  [MODE]: differ(MODE, (mode) => mode.replace('storage', 'write')),
  'flash.proxy.data-dir': differ('flash.proxy.data-dir', plain),
  'storage.s3.root': (was, is) => was.value(BUCKET) && otherRoot(was, is),
  'storage.format_version': (was, is) => !was.value(BUCKET) && refusesFormat(was, is),
};

export function* otherStorage(was: ConfigFile, is: ConfigFile): Iterable<Report> {
  // Another bucket has a finding of its own.
  if ((setting(was, BUCKET) ?? '') !== (setting(is, BUCKET) ?? '')) return;
  for (const [key, cutsOff] of Object.entries(KEYS)) {
    const [old, now] = [new Reading(was), new Reading(is)];
    const [from, to] = [setting(was, key), setting(is, key)].map((one) =>
      one === undefined ? 'its default' : shown(one),
    );
    if (from === to || !cutsOff(old, now) || old.isDoubtful || now.isDoubtful) continue;
    yield at(is.path, `changes ${key} from ${from} to ${to}, after which TiFlash cannot use the data that it has.`, {
      fix: "put it back, or remove the tables' TiFlash replicas and these pods first, and then add new ones.",
    });
  }
}
