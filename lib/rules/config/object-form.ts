import { isPlainObject } from '../../core/objects';
import { hasToken } from '../../core/tokens';
import { MEMBER_KINDS } from '../../model/components';
import { at, listed } from '../report';
import { defineRule } from '../rule';
import { apiSource, operatorIssue } from '../sources';
import { type ConfigFile, configFilesOf } from './files';
import { OBJECT_KEYS, type Section, wordsOf } from './object-keys';
import { meansTheSameAsText } from './same-as-text';

const TYPES = { text: 'string', number: 'number', flag: 'boolean' } as const;
const TYPE_NAMES = { text: 'text, in quotes', number: 'a number', flag: 'true or false', section: 'a map' };

/** A key that the operator drops or, where `needs` is given, cannot decode. */
interface Misfit {
  readonly key: string;
  readonly needs?: string;
  readonly value?: unknown;
}

function* misfitsIn(settings: Readonly<Record<string, unknown>>, section: Section, prefix = ''): Generator<Misfit> {
  const { sections = {} } = section;
  for (const [name, value] of Object.entries(settings)) {
    if (value == null || hasToken(name)) continue;
    const key = prefix + name;
    const inner = Object.hasOwn(sections, name) ? sections[name] : undefined;
    const type = (['text', 'number', 'flag', 'other'] as const).find((one) => {
      const words = section[one];
      return words !== undefined && wordsOf(words).includes(name);
    });
    if (inner && isPlainObject(value)) yield* misfitsIn(value, inner, `${key}.`);
    else if (!inner && !type) yield { key };
    else if (type === 'other' || hasToken(value)) continue;
    else if (!type || typeof value !== TYPES[type]) yield { key, value, needs: TYPE_NAMES[type ?? 'section'] };
  }
}

/** What the operator cannot take of a `config` that is an object. Undefined where it is read whole. */
export function misfitsOf({ program, raw }: ConfigFile): Misfit[] | undefined {
  const section = OBJECT_KEYS[program];
  if (section === undefined || typeof raw === 'string' || Object.keys(raw).length === 0) return undefined;
  return [...misfitsIn(raw, section)];
}

export const configObjectLosesKeys = defineRule({
  id: 'config-object-loses-keys',
  severity: 'error',
  summary: 'A `config` is written as an object, which the operator reads through a list of keys frozen years ago.',
  cause:
    'A key that is not on that list vanishes without a message, and a listed key with a value of another type stops ' +
    'the operator from decoding any cluster. TOML text is passed on whole. It is an error where a key is known to ' +
    'be lost, and a warning where the object is not known to give the same file as text would.',
  fix: 'write the same settings as TOML text: `config: |`, then [section] headers and `key = value` lines.',
  sources: [apiSource('tidb_config_wraper.go'), apiSource('pd_config.go'), operatorIssue(4532)],
  kinds: MEMBER_KINDS,
  *check(object, { index }) {
    for (const file of configFilesOf(index, object)) {
      const misfits = misfitsOf(file);
      if (misfits === undefined) continue;
      const { path, program, settings } = file;
      const lost = misfits.flatMap(({ key, needs }) => (needs ? [] : [key]));
      if (lost.length > 0) yield at(path, `is an object, so the operator silently drops ${listed(lost)}.`);
      else if (misfits.length === 0 && !meansTheSameAsText(program, settings)) {
        yield at(path, 'is an object, so the operator may silently drop or rename its keys.', { severity: 'warning' });
      }
    }
  },
});
