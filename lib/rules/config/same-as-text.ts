import { isPlainObject } from '../../core/objects';
import { OBJECT_KEYS, RENAMED, type Section } from './object-keys';
import { fieldsOf } from './object-reading';

type Fields = Readonly<Record<string, unknown>>;

/**
 * Whether the operator makes the same file of a `config` object as of the same settings in TOML. It reads an object
 * through a frozen struct, so text could turn on a key that is dropped today, and that would restart the pods.
 */
export function meansTheSameAsText(component: string, config: Fields): boolean {
  if (Object.keys(config).length === 0 || component === 'pump' || component === 'ngMonitoring') return true;
  const section =
    component === 'pd' || component === 'tikv' || component === 'tidb' ? OBJECT_KEYS[component] : undefined;
  return section !== undefined && isKept(config, section);
}

function isKept(config: Fields, section: Section): boolean {
  return Object.entries(config).every(([key, value]) => {
    const { name, type, inner } = fieldsOf(section).get(key) ?? {};
    if (name === undefined || name in RENAMED) return false;
    if (typeof value === 'string') return type === 'text';
    if (typeof value === 'boolean') return type === 'flag';
    // It writes a whole number as a float where its own type is one.
    if (Number.isInteger(value)) return type === 'integer' || (type === 'unsigned' && Number(value) >= 0);
    if (typeof value === 'number') return type === 'float';
    if (Array.isArray(value))
      return type === 'texts' && value.length > 0 && value.every((one) => typeof one === 'string');
    return inner !== undefined && isPlainObject(value) && isKept(value, inner);
  });
}
