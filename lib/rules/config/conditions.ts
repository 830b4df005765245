/** Runs a table of conditions over a configuration file, and words a finding from the keys that each one read. */
import { FORMATS } from '../../api/settings/amounts';
import { childOf, isRemoved, isTooNew, rootOf, type Setting, settingAt } from '../../api/settings/setting';
import { show } from '../../core/errors';
import { isPlainObject, keysOf, memoized } from '../../core/objects';
import { parseQuantity } from '../../core/quantity';
import { isSlip, nearest } from '../../core/suggest';
import { isBelow } from '../../core/version';
import { isOpen } from '../general/placeholders';
import { listed } from '../report';
import { type ConfigFile, type Conflict, isMisfit, isWrittenInGo, setting } from './files';
import { isWrong } from './survey';
import { shown } from './values';

const parsedDefault = memoized((json: string): unknown => JSON.parse(json));

/** The key of a file that looks like a misspelling of `key`, or of one of its sections, which the file lacks. */
function slipFor({ program, raw, settings }: ConfigFile, key: string) {
  let [table, section]: [unknown, Setting | undefined] = [typeof raw === 'string' ? settings : raw, rootOf(program)];
  const path: string[] = [];
  for (const name of keysOf(key)) {
    if (!isPlainObject(table) || !section) break;
    if (table[name] === undefined) {
      const known = Object.keys(section.schema.properties ?? {});
      const typed = Object.keys(table).find((one) => !known.includes(one) && nearest(one, known) === name);
      return typed && isSlip(typed, name) ? { key: [...path, typed].join('.'), typed, name } : undefined;
    }
    [table, section] = [table[name], childOf(section, name)];
    path.push(name);
  }
  return undefined;
}

function isInDoubt(file: ConfigFile, key: string): boolean {
  const [given, known] = [setting(file, key), settingAt(file.program, key)];
  if (isMisfit(file, key)) return true;
  if (given === undefined) {
    // In an object a misspelling is an error already, and Go's decoder takes a key in any letter case.
    const slip = slipFor(file, key);
    return slip !== undefined && (!!file.misfits || (isWrittenInGo(file) && slip.typed.toLowerCase() === slip.name));
  }
  if (known && (isTooNew(known, file.version) || isRemoved(known, file.version))) return false;
  return isOpen(given) || (known !== undefined && isWrong(file, given, known));
}

/** The values that a program ends up with: the file's, or else its defaults. It notes which were asked for. */
export class Reading {
  /** How each key that the file sets is shown. */
  readonly given = new Map<string, string>();
  readonly defaults = new Map<string, unknown>();
  readonly limits = new Map<string, string>();
  private readonly asked: [ConfigFile, string][] = [];
  private isOutOfRange = false;

  constructor(readonly file: ConfigFile) {}

  /** Whether a value is not known yet, or is wrong in a way that another rule reports as such. */
  get isDoubtful(): boolean {
    return this.isOutOfRange || this.asked.some(([file, key]) => isInDoubt(file, key));
  }

  /** A misspelling of a key that was asked for, and the right name. */
  get slip() {
    return this.asked.map(([file, key]) => slipFor(file, key)).find(Boolean);
  }

  /** What a file has for a key. The finding does not mention it. */
  peek(file: ConfigFile | undefined, key: string): unknown {
    if (file) this.asked.push([file, key]);
    return setting(file, key);
  }

  /** `fallback` is for a default that the type of the settings does not give. */
  value(key: string, fallback?: unknown): unknown {
    const { program, version } = this.file;
    const [given, known] = [this.peek(this.file, key), settingAt(program, key)];
    const isRead = known === undefined || !(isTooNew(known, version) || isRemoved(known, version));
    if (given === undefined || !isRead) {
      const value: unknown = known?.tags.default === undefined ? fallback : parsedDefault(known.tags.default);
      if (value !== undefined) this.defaults.set(key, value);
      return value;
    }
    this.given.set(key, Array.isArray(given) ? `a list of ${given.length}` : shown(given));
    return given;
  }

  /** A size in bytes or a duration in seconds. Where there is none it is NaN, with which no comparison holds. */
  number(key: string, fallback?: string | number): number {
    const value = this.value(key, fallback);
    if (value === undefined) return NaN;
    const { format, minimum = -Infinity, maximum = Infinity } = settingAt(this.file.program, key)?.schema ?? {};
    const amount = FORMATS[format ?? 'integer']?.read(value) ?? NaN;
    if (!(amount >= minimum && amount <= maximum) || (format === 'unsigned' && amount < 0)) this.isOutOfRange = true;
    return amount;
  }

  /** The length of a list, or NaN. */
  length(key: string): number {
    const value = this.value(key);
    return Array.isArray(value) ? value.length : NaN;
  }

  /** Whether the file has a key or a section. The finding does not mention it. */
  has(key: string): boolean {
    return this.peek(this.file, key) !== undefined;
  }

  /** The pod's limit in cores or bytes, or NaN. */
  limit(resource: 'cpu' | 'memory'): number {
    const quantity = this.file.member.spec.limits?.[resource];
    const amount = parseQuantity(quantity) || NaN;
    if (amount > 0) this.limits.set(resource, `a ${resource === 'cpu' ? 'CPU' : resource} limit of ${quantity}`);
    return amount;
  }

  before(release: string): boolean {
    return isBelow(this.file.version, release);
  }

  /** What was asked for, to follow "tikv.config". */
  describe(): string {
    const sets = [...this.given].map(([key, value]) => `${key} to ${value}`);
    const leaves = [...this.defaults].map(
      ([key, value]) => `${key} at ${Array.isArray(value) ? JSON.stringify(value) : show(value)}`,
    );
    const clauses = [sets.length > 0 && `sets ${listed(sets)}`, leaves.length > 0 && `leaves ${listed(leaves)}`];
    const under = this.limits.size > 0 ? ` under ${listed([...this.limits.values()])}` : '';
    return clauses.filter(Boolean).join(', and ') + under;
  }
}

/** When the settings are wrong, and the fix. `maybe` marks what also depends on the data. */
export type Condition = readonly [holds: (values: Reading) => boolean, fix: string, certainty?: 'maybe'];

/** By the top-level keys, separated by spaces, of which a file must have one for the conditions to be tried. */
export type Conditions = Readonly<Record<string, () => readonly Condition[]>>;

const groupsOf = memoized((table: Conditions) =>
  Object.entries(table).map(([names, list]) => ({ names: names.split(' '), list })),
);

export function conditionsFor({ settings }: ConfigFile, table: Conditions): Condition[] {
  const conditions: Condition[] = [];
  for (const { names, list } of groupsOf(table)) {
    if (names.some((name) => Object.hasOwn(settings, name))) conditions.push(...list());
  }
  return conditions;
}

/** One that reads only keys which `blamed` has is left out, as having the same cause. */
export function* conflictsIn(
  file: ConfigFile,
  conditions: readonly Condition[],
  blamed = new Set<string>(),
): Iterable<Conflict> {
  for (const [holds, fix, certainty] of conditions) {
    const values = new Reading(file);
    if (!holds(values) || values.isDoubtful) continue;
    const causes = [...(values.given.size > 0 ? values.given : values.limits).keys()];
    if (causes.every((cause) => blamed.has(cause))) continue;
    for (const cause of causes) blamed.add(cause);
    const { slip } = values;
    yield [values.describe(), slip ? `for ${show(slip.key)}, did you mean "${slip.name}"?` : fix, certainty, slip?.key];
  }
}
