/** What TiFlash checks at start, beyond the type of each key. */
import { childOf, isRemoved, isTooNew, settingAt } from '../../api/settings/setting';
import { isPlainObject } from '../../core/objects';
import { nearest } from '../../core/suggest';
import { hasToken } from '../../core/tokens';
import { TomlFloat } from '../../core/toml';
import { isAtLeast, isBelow } from '../../core/version';
import { type Condition, type Conditions, conditionsFor, conflictsIn, type Reading } from './conditions';
import { type ConfigFile, type Conflict, setting } from './files';
import { ALL_FILES_FIX, namesSomeFiles } from './tikv-startup';

/** Without folders of the user's, the operator gives one for each volume. */
function mainFolders(v: Reading): number {
  return v.has('storage.main.dir') || v.has('path')
    ? v.length('storage.main.dir')
    : v.file.member.spec.storageClaims?.length || 1;
}

const differs = (capacities: number, folders: number) => capacities > 0 && folders > 0 && capacities !== folders;
const usesS3 = (v: Reading) => v.has('storage.s3.bucket') && v.value('storage.s3.bucket') !== '';
const cache = (v: Reading, name: string) => v.number(`storage.remote.cache.${name}`);

function isUnknownFormat(v: Reading): boolean {
  const [local, remote] = v.before('v8.2.0') ? [5, 100] : v.before('v8.4.0') ? [6, 101] : [7, 102];
  const format = v.number('storage.format_version');
  return (format > local && format < 100) || format > remote;
}

const storage = (): Condition[] => [
  [(v) => v.length('storage.main.dir') === 0, 'name a folder, or remove the key.'],
  [
    (v) => !v.has('storage.main.dir') && v.has('path') && isPlainObject(v.value('storage.main')),
    'move the folders from path to storage.main.dir.',
  ],
  [
    (v) => differs(v.length('storage.main.capacity'), mainFolders(v)),
    'give one capacity for each folder of storage.main.dir, which by default has one for each volume.',
  ],
  [
    (v) => differs(v.length('storage.latest.capacity'), v.length('storage.latest.dir')),
    'give one capacity for each folder.',
  ],
  [isUnknownFormat, 'remove it: this release does not have that format.'],
  [(v) => usesS3(v) && v.value('storage.s3.endpoint', '') === '', 'set storage.s3.endpoint.'],
  [
    (v) => usesS3(v) && !v.has('flash.disaggregated_mode'),
    'set flash.disaggregated_mode to "tiflash_write" or "tiflash_compute".',
  ],
  [
    (v) => usesS3(v) && v.number('storage.format_version') > 0 && v.number('storage.format_version') < 100,
    'remove format_version: S3 has formats of its own.',
  ],
  ...['max_connections', 'max_redirections', 'connection_timeout_ms', 'request_timeout_ms'].map((name): Condition => [
    (v) => v.number(`storage.s3.${name}`) === 0,
    'give at least 1.',
  ]),
  [(v) => cache(v, 'dtfile_level') > 100, 'give at most 100.'],
  [(v) => cache(v, 'reserved_rate') < 0 || cache(v, 'reserved_rate') > 0.5, 'give a share from 0 to 0.5.'],
  [
    (v) => cache(v, 'delta_rate') < 0 || cache(v, 'delta_rate') + cache(v, 'reserved_rate') > 1,
    'keep delta_rate from 0 to 1, with room for reserved_rate.',
  ],
];

/** A number with a decimal point is a share of the memory. */
function isBadShare(value: unknown): boolean {
  if (value instanceof TomlFloat) return value.value < 0 || value.value >= 1;
  return typeof value === 'number' && (value < 0 || (value > 1 && !Number.isInteger(value)));
}

const CONDITIONS: Conditions = {
  storage,
  logger: () => [
    [
      (v) => /^[\d.]+ *([km]i?b|[km]i|[gt]i?b?|b)$/i.test(String(v.value('logger.size'))),
      'give a whole number with K or M alone, such as "1024M".',
      'maybe',
    ],
    [(v) => v.number('logger.count') === 0, 'give at least 1.', 'maybe'],
  ],
  security: () => [
    [
      (v) => v.before(v.before('v7.6.0') ? 'v7.5.3' : 'v8.1.1') && v.value('security.ca_path') === '',
      'remove the empty paths, for which this release turns TLS on.',
      'maybe',
    ],
    [(v) => namesSomeFiles(v, ['security.ca_path', 'security.cert_path', 'security.key_path']), ALL_FILES_FIX],
    [
      (v) => v.before('v8.2.0') && /^marker$/i.test(String(v.value('security.redact_info_log'))),
      'give true or false. "marker" needs v8.2.',
    ],
  ],
  profiles: () =>
    ['max_memory_usage', 'max_memory_usage_for_user', 'max_memory_usage_for_all_queries'].map((name) => [
      (v) => usesDefaultProfile(v.file) && isBadShare(v.value(`profiles.default.${name}`)),
      'give a share below 1, such as 0.8, or a whole number of bytes.',
    ]),
};

function usesDefaultProfile(file: ConfigFile): boolean {
  const name = setting(file, 'system_profile') ?? setting(file, 'default_profile') ?? 'default';
  return name === 'default' && !setting(file, 'users_config');
}

/** Whether TiFlash exits if it lacks this key. A release after those that are listed may have more. */
export function isStrictProfileKey(file: ConfigFile, [section, profile, name]: readonly string[]): boolean {
  const isListed = isAtLeast(file.version, 'v7.5.0') && isBelow(file.version, 'v8.5.8');
  const isInProfile =
    file.program === 'tiflash' && section === 'profiles' && profile === 'default' && name !== undefined;
  return isInProfile && isListed && typeof file.raw === 'string' && usesDefaultProfile(file);
}

function* unknownInProfile(file: ConfigFile): Iterable<Conflict> {
  const given = setting(file, 'profiles.default');
  const profile = settingAt('tiflash', 'profiles.default');
  if (!isPlainObject(given) || !profile) return;
  for (const name of Object.keys(given)) {
    if (hasToken(name) || !isStrictProfileKey(file, ['profiles', 'default', name])) continue;
    const known = childOf(profile, name);
    if (known && !isTooNew(known, file.version) && !isRemoved(known, file.version)) continue;
    const guess = known ? undefined : nearest(name, Object.keys(profile.schema.properties ?? {}));
    const fix = guess === undefined ? 'remove it.' : `did you mean "${guess}"?`;
    yield [`has profiles.default.${name}, which ${file.version} does not know`, fix];
  }
}

export function tiflashConflicts(file: ConfigFile): Conflict[] {
  return [...conflictsIn(file, conditionsFor(file, CONDITIONS)), ...unknownInProfile(file)];
}
