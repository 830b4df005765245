/** Compares a configuration file with the type of its program's settings. */
import { FORMATS } from '../../api/settings/amounts';
import {
  childOf,
  isRemoved,
  isTooNew,
  needsDecimalPoint,
  partOf,
  rootOf,
  type Setting,
} from '../../api/settings/setting';
import { isPlainObject } from '../../core/objects';
import { hasToken } from '../../core/tokens';
import type { ObjectIndex } from '../object-index';
import { type ConfigFile, isWrittenInGo } from './files';

/** What is wrong with one key. */
export interface Fault {
  /**
   * `type` and `value`: the program cannot use it. `whole`: an integer where only a float will do. `tolerated`: wrong,
   * but the program starts. `unknown`, `too-new` and `removed`: this release has no such key.
   */
  readonly kind: 'type' | 'value' | 'whole' | 'tolerated' | 'unknown' | 'too-new' | 'removed';
  /** From the root. An item of a list goes by its list's key. */
  readonly key: readonly string[];
  readonly value: unknown;
  /** The key's own, or for an unknown key its section's. */
  readonly setting: Setting;
}

const newCache = () => new Map<unknown, Map<string, readonly Fault[]>>();

/** The faults of a file. Many clusters tend to share a text, which is then surveyed once. */
export function faultsOf(index: ObjectIndex, file: ConfigFile): readonly Fault[] {
  const root = Object.keys(file.settings).length > 0 ? rootOf(file.program) : undefined;
  if (root === undefined) return [];
  const cache = index.derive(newCache);
  const byReader = cache.get(file.raw) ?? new Map<string, readonly Fault[]>();
  const reader = `${file.program} ${file.version}`;
  const faults = byReader.get(reader) ?? [...faultsIn(file, file.settings, root, [])];
  cache.set(file.raw, byReader.set(reader, faults));
  return faults;
}

/** Whether a key's own value, or an item of it, is one that its program cannot use. */
export const isWrong = (file: ConfigFile, value: unknown, setting: Setting): boolean =>
  [...faultsIn(file, value, setting, [])].some(({ kind, key }) => key.length === 0 && kind !== 'whole');

function* faultsIn(file: ConfigFile, value: unknown, setting: Setting, key: readonly string[]): Generator<Fault> {
  if (value == null || hasToken(value)) return;
  const { schema } = setting;
  if (schema.anyOf) {
    const tries = branchesOf(setting).map((branch) => [...faultsIn(file, value, branch, key)]);
    const inside = tries.find((faults) => faults.every((fault) => fault.value !== value));
    const isOfItsType = tries.flat().some(({ kind }) => kind !== 'type');
    yield* inside ?? [{ kind: isOfItsType ? 'value' : 'type', key, value, setting }];
  } else if (schema.type === 'object' && isPlainObject(value)) {
    yield* faultsInSection(file, value, setting, key);
  } else if (schema.items && Array.isArray(value)) {
    const item = partOf(setting, schema.items);
    for (const one of value) yield* faultsIn(file, one, item, key);
  } else {
    const kind = verdictOn(file, value, setting);
    if (kind) yield { kind, key, value, setting };
  }
}

/** The alternatives of a union, each under the union's bounds. */
export function branchesOf(setting: Setting): Setting[] {
  const { anyOf, extra: _, ...bounds } = setting.schema;
  return anyOf?.flatMap((branch) => branchesOf(partOf(setting, { ...branch, ...bounds }))) ?? [setting];
}

function* faultsInSection(
  file: ConfigFile,
  table: object,
  section: Setting,
  path: readonly string[],
): Generator<Fault> {
  for (const [name, value] of Object.entries(table)) {
    if (value == null || hasToken(name)) continue;
    const key = [...path, name];
    // Go's decoder falls back on a key in any letter case.
    const setting = childOf(section, name) ?? (isWrittenInGo(file) ? childOf(section, name.toLowerCase()) : undefined);
    if (!setting) yield { kind: 'unknown', key, value, setting: section };
    else if (isTooNew(setting, file.version)) yield { kind: 'too-new', key, value, setting };
    else if (isRemoved(setting, file.version)) yield* removed({ kind: 'removed', key, value, setting });
    else yield* faultsIn(file, value, setting, key);
  }
}

/** The keys of a removed section may each have a successor. If any has, they are named one by one. */
function removed(fault: Fault): Fault[] {
  const inner = Object.entries(isPlainObject(fault.value) ? fault.value : {}).flatMap(([name, value]) => {
    const setting = childOf(fault.setting, name);
    return setting ? removed({ kind: 'removed', key: [...fault.key, name], value, setting }) : [];
  });
  return inner.some(({ setting: { tags } }) => tags.successor ?? tags.variable) ? inner : [fault];
}

function verdictOn(file: ConfigFile, value: unknown, setting: Setting): Fault['kind'] | undefined {
  const { schema, tags } = setting;
  const format = FORMATS[schema.format ?? ''];
  if (format) {
    const amount = format.read(value);
    if (amount === undefined) return typeof value === 'string' && format.hasUnit ? 'value' : 'type';
    // Go's decoder wraps a negative number round to a huge one.
    if (schema.format === 'unsigned' && amount < 0) return isWrittenInGo(file) ? 'tolerated' : 'value';
    if (!isWithinBounds(amount, setting)) return 'value';
    return needsDecimalPoint(value, setting) ? 'whole' : undefined;
  }
  if (schema.type === undefined) return undefined;
  // That decoder also skips a map that is given something else.
  if (schema.type === 'object') return isWrittenInGo(file) && !schema.properties ? 'tolerated' : 'type';
  if (typeof value !== schema.type) return 'type';
  const fold = (word: unknown): unknown => (tags.anyCase === undefined ? word : String(word).toLowerCase());
  if (schema.enum && !schema.enum.some((word) => fold(word) === fold(value))) return 'value';
  if (typeof value === 'number' && !isWithinBounds(value, setting)) return 'value';
  return schema.pattern === undefined || new RegExp(schema.pattern).test(String(value)) ? undefined : 'value';
}

function isWithinBounds(amount: number, { schema: { minimum, maximum }, tags }: Setting): boolean {
  if (amount === 0 && tags.zero !== undefined) return true;
  const isTooSmall = amount < (minimum ?? -Infinity) || amount <= Number(tags.above ?? -Infinity);
  return !isTooSmall && amount <= (maximum ?? Infinity) && amount < Number(tags.below ?? Infinity);
}
