import { FORMATS } from '../../api/settings/amounts';
import { partOf, type Setting } from '../../api/settings/setting';
import { show } from '../../core/errors';
import { isPlainObject } from '../../core/objects';
import { TomlFloat } from '../../core/toml';
import { isPlaceholder } from '../general/placeholders';
import { at } from '../report';
import { defineRule } from '../rule';
import {
  type ConfigFile,
  configFilesOf,
  isCertain,
  isMisfit,
  setting as valueOf,
  SETTINGS_SOURCES,
  titleOf,
} from './files';
import { branchesOf, type Fault, faultsOf } from './survey';

/** A value of a configuration file, as a message shows it. */
export function shown(value: unknown): string {
  if (value instanceof TomlFloat) return value.value.toFixed(1);
  return isPlainObject(value) ? 'a section' : value instanceof Date ? 'a date' : show(value);
}

function boundsOf({ schema: { format = '', minimum, maximum }, tags }: Setting): string {
  const unit = format.endsWith('-size') ? ' bytes' : FORMATS[format]?.hasUnit ? 's' : '';
  const bounds = { 'at least': minimum, above: tags.above, 'at most': maximum, below: tags.below };
  return Object.entries(bounds)
    .flatMap(([words, bound]) => (bound === undefined ? [] : `${words} ${bound}${unit}`))
    .join(' and ');
}

/** What a key takes, to follow "give". */
function wanted(setting: Setting): string {
  const { anyOf, format, enum: words, type, items, pattern } = setting.schema;
  if (anyOf) return branchesOf(setting).map(wanted).join(', or ');
  if (words) return words.flatMap((word) => (word === '' ? [] : show(word))).join(' or ');
  if (items) return `a list in [ ], each item being ${wanted(partOf(setting, items))}`;
  if (type === 'object') return 'a section, under a [header] of its own';
  if (type === 'boolean') return 'true or false, without quotes';
  if (type === 'string') return pattern === undefined ? 'text in quotes' : `text that matches ${pattern}`;
  const bounds = boundsOf(setting);
  return (FORMATS[format ?? '']?.wanted ?? 'a number') + (bounds && `, ${bounds}`);
}

/** Keys that have a rule of their own, which knows more of the consequence. */
const HAS_OWN_RULE =
  /^(security\.(cert.allowed.cn|cluster-verify-cn)|flash\.(overlap_threshold|flash_cluster\.log|proxy\.log-file)|logger\.(error)?log)$/;

/** The operator gives these to TiCDC as flags, and no file at all unless there are others. */
const TICDC_FLAGS = ['tz', 'gc-ttl', 'log-level', 'log-file'];

/** In these releases of PD, the default of a flag wins over `log.level`. */
const IGNORES_LOG_LEVEL = /^v?(7\.5\.[01]|7\.6\.0|8\.0\.0)\b/;

function isFatal(file: ConfigFile, { kind, key, value, setting: { tags } }: Fault): boolean {
  const { program, version = '', settings } = file;
  const isOverruled = IGNORES_LOG_LEVEL.test(version) || (key[0] === 'log-level' && valueOf(file, 'log.level'));
  const isUnread =
    kind === 'type'
      ? program === 'ticdc' && Object.keys(settings).every((name) => TICDC_FLAGS.includes(name))
      : program === 'pd' && /^log[.-]level$/.test(key.join('.')) && isOverruled;
  // A decoder refuses the wrong type before any leniency. TiFlash has none, and TiCDC may not decode the key.
  const isLenient = tags.lenient !== undefined && (kind !== 'type' || program === 'tiflash' || program === 'ticdc');
  return kind !== 'tolerated' && !isLenient && !isUnread && !isPlaceholder(value) && isCertain(file);
}

/** The faults in the values that reach the program. */
function* reaching(file: ConfigFile, faults: readonly Fault[]): Iterable<Fault> {
  const seen = new Set<string>();
  for (const fault of faults) {
    const key = fault.key.join('.');
    if (fault.kind !== 'value' && fault.kind !== 'tolerated' && fault.kind !== 'type') continue;
    if (HAS_OWN_RULE.test(key) || seen.has(key) || isMisfit(file, key)) continue;
    seen.add(key);
    yield fault;
  }
}

export const configInvalidValue = defineRule({
  id: 'config-invalid-value',
  severity: 'error',
  summary: 'A setting has the wrong type or unit, or a value that its program does not allow.',
  cause:
    'The operator passes the file on unchecked, and the program exits as it reads it, so the first pod to restart ' +
    'stays down. It is a warning where the program starts regardless, for a placeholder, and on a release outside ' +
    'v7.5 to v8.5.',
  fix: 'give the value in the form that the finding names.',
  sources: SETTINGS_SOURCES,
  kinds: ['TidbCluster'],
  *check(cluster, { index }) {
    for (const file of configFilesOf(index, cluster)) {
      for (const fault of reaching(file, faultsOf(index, file))) {
        const { key, value, setting } = fault;
        const [title, fatal] = [titleOf(file), isFatal(file, fault)];
        const result = fatal ? `so ${title} does not start` : `which ${title} may refuse, ignore or misread`;
        const fix =
          setting.schema.type === 'never'
            ? `remove it: ${title} cannot read it from a file.`
            : `give ${wanted(setting)}.`;
        const severity = fatal ? 'error' : 'warning';
        yield at(file.path, `sets ${key.join('.')} to ${shown(value)}, ${result}.`, { fix, severity });
      }
    }
  },
});
