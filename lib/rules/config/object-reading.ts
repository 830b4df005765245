/** What the operator makes of a `config` that is an object. */
import { FORMATS } from '../../api/settings/amounts';
import { isPlainObject, memoized } from '../../core/objects';
import { hasToken } from '../../core/tokens';
import { type KeyType, RENAMED, type Section, wordsOf } from './object-keys';

const isText = (value: unknown) => typeof value === 'string' || value == null;
const whole = (value: unknown) => FORMATS.integer?.read(value) ?? NaN;

/** Each with the words that complete "give ...". */
const TYPES: Readonly<Record<KeyType, readonly [fits: (value: unknown) => boolean, needs: string]>> = {
  text: [isText, 'text, in quotes'],
  integer: [(value) => !Number.isNaN(whole(value)), 'a whole number'],
  unsigned: [(value) => whole(value) >= 0, 'a whole number, from 0'],
  float: [(value) => FORMATS.float?.read(value) !== undefined, 'a number'],
  flag: [(value) => typeof value === 'boolean', 'true or false'],
  texts: [(value) => Array.isArray(value) && value.every(isText), 'a list of text'],
  labels: [(value) => isPlainObject(value) && Object.values(value).every(isText), 'a map of text, in quotes'],
  tables: [(value) => Array.isArray(value) && value.every(isPlainObject), 'a list of maps'],
  map: [isPlainObject, 'a map'],
};

/** The keys of a section by their names in lower case, since the operator takes any letter case. */
export const fieldsOf = memoized((section: Section) => {
  const fields = new Map<string, { name: string; type: KeyType; inner?: Section }>();
  for (const type of Object.keys(TYPES) as KeyType[]) {
    for (const name of section[type] ? wordsOf(section[type]) : []) fields.set(name.toLowerCase(), { name, type });
  }
  for (const [name, inner] of Object.entries(section.sections ?? {})) fields.set(name, { name, type: 'map', inner });
  return fields;
});

/** A key that the operator drops or, where `needs` is given, cannot decode. */
export interface Misfit {
  readonly key: string;
  readonly needs?: string;
  readonly value?: unknown;
}

/** The settings under the names that the program is given, without those that are dropped. */
export function readObject(object: object, section: Section, misfits: Misfit[] = [], prefix = '') {
  const settings: Record<string, unknown> = {};
  for (const [given, value] of Object.entries(object)) {
    if (value == null || hasToken(given)) continue;
    const [key, field] = [prefix + given, fieldsOf(section).get(given.toLowerCase())];
    if (field === undefined) {
      misfits.push({ key });
      continue;
    }
    // The operator leaves an empty list out.
    if (field.type === 'texts' && Array.isArray(value) && value.length === 0) continue;
    const [fits, needs] = TYPES[field.type];
    if (fits(value) || hasToken(value)) {
      settings[RENAMED[field.name] ?? field.name] =
        field.inner && isPlainObject(value) ? readObject(value, field.inner, misfits, `${key}.`).settings : value;
    } else {
      misfits.push({ key, value, needs });
      // Kept, so that no rule takes the default for granted.
      settings[given] = value;
    }
  }
  return { settings, misfits };
}
