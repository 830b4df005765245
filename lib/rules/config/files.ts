import { FORMATS } from '../../api/settings/amounts';
import { isNextGen, isRemoved, isTooNew, settingAt } from '../../api/settings/setting';
import type { RawConfig } from '../../api/tidb/common';
import { isPlainObject, keysOf, valueAt } from '../../core/objects';
import { isAtLeast, isBelow } from '../../core/version';
import { inherited, type Member, type MemberOwner, membersOf } from '../../model/cluster';
import { configFieldsOf, programOf } from '../../model/components';
import type { ObjectIndex } from '../object-index';
import { OBJECT_KEYS } from './object-keys';
import { type Misfit, readObject } from './object-reading';
import { type OldToml, parseOldToml } from './old-toml';

/** Who reads a configuration file. */
export type Program = ReturnType<typeof programOf>;

/** One `config` field that is set. */
export interface ConfigFile {
  readonly program: Program;
  readonly member: Member;
  readonly path: string;
  /** The release that reads it. It may be a tag such as `nightly`. */
  readonly version: string | undefined;
  readonly raw: RawConfig;
  /** What reaches the program. Empty when the text is not TOML. */
  readonly settings: Readonly<Record<string, unknown>>;
  /** What the operator cannot take of an object. Undefined where it is read whole. */
  readonly misfits?: readonly Misfit[];
  readonly problem?: OldToml['problem'];
}

/** A check that a file fails when its program starts. `what` completes "pd.config ...". `slip` is the misspelt key that causes it. */
export type Conflict = readonly [what: string, fix: string, certainty?: 'maybe', slip?: string];

export const SETTINGS_SOURCES = [
  'https://github.com/tikv/pd/blob/v8.5.5/server/config/config.go',
  'https://github.com/tikv/tikv/blob/v8.5.5/src/config/mod.rs',
  'https://github.com/pingcap/tidb/blob/v8.5.5/pkg/config/config.go',
  'https://github.com/pingcap/tiflow/blob/v8.5.5/pkg/config/server_config.go',
  'https://github.com/pingcap/tiproxy/blob/v1.3.2/lib/config/proxy.go',
];

const TITLES: Readonly<Partial<Record<Program, string>>> = {
  pd: 'PD',
  tikv: 'TiKV',
  tidb: 'TiDB',
  tiflash: 'TiFlash',
  'tiflash-proxy': "TiFlash's proxy",
  ticdc: 'TiCDC',
  tiproxy: 'TiProxy',
};

export const titleOf = ({ program }: ConfigFile): string => TITLES[program] ?? program;

export const isWrittenInGo = ({ program }: ConfigFile): boolean => program !== 'tikv' && !program.startsWith('tiflash');

/** Whether the types of the settings describe the release that reads a file. */
export function isKnownRelease({ program, version }: ConfigFile): boolean {
  const [first, past] = program === 'tiproxy' ? ['v1.0.0', 'v1.4.0'] : ['v7.5.0', 'v8.6.0'];
  return isAtLeast(version, first) && isBelow(version, past) && !isNextGen(version);
}

/** Whether a pod reads the file, and is of a release whose verdict on it is known. */
export const isCertain = (file: ConfigFile): boolean => file.member.spec.replicas !== 0 && isKnownRelease(file);

/** Kept for one set of manifests, in which many clusters tend to share a text. */
const newCaches = () => ({ byText: new Map<string, OldToml>(), byOwner: new Map<MemberOwner, ConfigFile[]>() });

/** The configuration files of a resource. Each text is parsed once. */
export function configFilesOf(index: ObjectIndex, object: MemberOwner): readonly ConfigFile[] {
  const { byText, byOwner } = index.derive(newCaches);
  const known = byOwner.get(object);
  if (known) return known;
  const files: ConfigFile[] = [];
  const add = (program: Program, member: Member, path: string, raw: unknown): void => {
    const version = inherited(member, 'version').value;
    if (isPlainObject(raw)) {
      const section = Object.keys(raw).length > 0 && OBJECT_KEYS[program];
      files.push({ program, member, path, version, raw, ...(section ? readObject(raw, section) : { settings: raw }) });
    }
    if (typeof raw !== 'string') return;
    const parsed = byText.get(raw) ?? parseOldToml(raw);
    byText.set(raw, parsed);
    files.push({ program, member, path, version, raw, settings: parsed.table ?? {}, problem: parsed.problem });
  };
  for (const member of membersOf(object)) {
    for (const field of configFieldsOf(member.name)) {
      const program = programOf(member.name, field);
      add(program, member, `${member.path}.${field}`, valueAt(member.spec, keysOf(field)));
    }
  }
  byOwner.set(object, files);
  return files;
}

export function configFileOf(index: ObjectIndex, object: MemberOwner, program: Program): ConfigFile | undefined {
  return configFilesOf(index, object).find((file) => file.program === program);
}

/** Whether the operator drops a key of an object, or cannot decode it. Each has a rule of its own. */
export const isMisfit = ({ misfits }: ConfigFile, key: string): boolean =>
  misfits?.some((misfit) => `${key}.`.startsWith(`${misfit.key}.`)) === true;

/** The value of a key such as `log.level`. */
export function setting(file: ConfigFile | undefined, key: string): unknown {
  return file === undefined || file.raw === '' ? undefined : (valueAt(file.settings, keysOf(key)) ?? undefined);
}

/**
 * The value of a numeric key: a size in bytes, a duration in seconds, or the number itself. Undefined if the key is not
 * set, holds what its program cannot read, or is not in this release; other rules report the last two.
 */
export function amount(file: ConfigFile | undefined, key: string): number | undefined {
  const value = setting(file, key);
  const known = file && value !== undefined ? settingAt(file.program, key) : undefined;
  if (!known || isTooNew(known, file?.version) || isRemoved(known, file?.version)) return undefined;
  return FORMATS[known.schema.format ?? '']?.read(value);
}
