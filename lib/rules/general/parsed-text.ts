import { show } from '../../core/errors';
import { joinPath, keysOf } from '../../core/objects';
import { isTimeZone } from '../../core/time-zone';
import { JOB_KINDS } from '../backup/jobs';
import type { Kind } from '../../model/kinds';
import { at } from '../report';
import type { Rule } from '../rule';
import { memberSource, operatorSource } from '../sources';
import { isOpen } from './placeholders';

/** What a reader accepts, what becomes of anything else, the fix, and whether the failure is less than certain. */
type Grammar = readonly [
  accepts: { test(text: string): boolean },
  otherwise: string,
  fix: string,
  severity?: 'warning',
];

/** The operator's own reading of a moment: a TSO, a time in its own zone, or RFC 3339. */
export const TIMESTAMP = /^(\d+|\d{4}-\d\d-\d\d( \d\d?:\d\d:\d\d(\.\d+)?|T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)))$/;

const A_TIME = 'give a TSO, or a time such as "2025-01-31T08:00:00Z".';
const MOMENT: Grammar = [TIMESTAMP, 'which the operator cannot read, so nothing is compacted', A_TIME];
/** BR looks for the zone at the end alone, so a bare date passes: its day looks like one. */
const ZONED_MOMENT: Grammar = [
  /^\d+$|^\d.*(Z|[+-]\d\d(:?\d\d)?)$/,
  'which is neither a TSO nor a time with its zone, so BR refuses it',
  A_TIME,
];
const ZONE: Grammar = [
  { test: (name) => name === 'UTC' || name === 'Local' || isTimeZone(name) },
  'which is no time zone, so the programs use UTC or fail, and TiDB keeps the zone of its first start',
  'give an IANA name, such as "Asia/Shanghai".',
  'warning',
];
const SHELL_WORD: Grammar = [
  /^[^\s"`]*$/,
  'which the start script does not pass on as one word',
  'leave out white space and quotes.',
];
const DOMAIN: Grammar = [
  /^[a-z\d_]([-\w]*[a-z\d])?(\.[a-z\d_]([-\w]*[a-z\d])?)*\.?$/i,
  'which makes host names that never resolve',
  'give the bare domain, such as "cluster.local".',
];
const BUCKET: Grammar = [/^(?![a-z\d]+:\/\/)/i, 'but the operator adds the scheme itself', 'give the bare name.'];
const ONE_ARGUMENT: Grammar = [
  /^(?!--[\w.-]+\s)/,
  'which the program gets as one argument, and takes for an unknown flag',
  'write it as "--flag=value".',
];

/** By the field's path under `spec`, in which `*` is any field or any item of a list. */
const CLUSTER: Record<string, Grammar> = {
  timezone: ZONE,
  clusterDomain: DOMAIN,
  'cluster.clusterDomain': DOMAIN,
  '*.dataSubDir': SHELL_WORD,
  'tidb.plugins.*': SHELL_WORD,
};
const JOB: Record<string, Grammar> = {
  's3.bucket': BUCKET,
  'gcs.bucket': BUCKET,
  'azblob.container': BUCKET,
  'br.options.*': ONE_ARGUMENT,
  'dumpling.options.*': ONE_ARGUMENT,
};
const under = (field: string) =>
  Object.fromEntries(Object.entries(JOB).map(([path, text]) => [`${field}.${path}`, text]));

const FIELDS: Partial<Record<Kind, Record<string, Grammar>>> = {
  TidbCluster: CLUSTER,
  DMCluster: CLUSTER,
  TidbInitializer: { timezone: ZONE },
  TidbMonitor: { timezone: ZONE },
  Backup: JOB,
  BackupSchedule: { ...under('*'), minCompactStartTs: MOMENT },
  CompactBackup: { ...JOB, startTs: MOMENT, endTs: MOMENT },
  Restore: {
    ...JOB,
    ...under('pitrFullBackupStorageProvider'),
    pitrRestoredTs: ZONED_MOMENT,
    logRestoreStartTs: ZONED_MOMENT,
  },
};

type Path = (string | number)[];

/** The texts below `value` that `steps` lead to. `path` holds the steps taken. */
function textsAt(value: unknown, steps: readonly string[], path: Path = [], found: [Path, string][] = []) {
  const step = steps[path.length];
  if (step === undefined) {
    if (typeof value === 'string') found.push([['spec', ...path], value]);
  } else if (typeof value === 'object' && value !== null) {
    for (const key of step === '*' ? Object.keys(value) : [step]) {
      const child: unknown = value[key as keyof object];
      if (child === undefined) continue;
      path.push(Array.isArray(value) ? Number(key) : key);
      textsAt(child, steps, path, found);
      path.pop();
    }
  }
  return found;
}

export const textUnreadable: Rule = {
  id: 'text-unreadable',
  severity: 'error',
  summary: 'A field takes any text, but the operator or a pod later parses it, and cannot.',
  cause:
    'Times, time zones, domains, buckets and flags are plain strings in the CRDs. The fault shows only in a log, ' +
    'once the text is used. An unknown time zone is a warning, since most programs fall back on UTC.',
  fix: 'write the value as the finding says.',
  sources: [
    memberSource('startscript/v2/tikv_start_script.go'),
    operatorSource('pkg/apis/util/config/config.go'),
    'https://github.com/pingcap/tidb/issues/63785',
  ],
  kinds: ['TidbCluster', 'DMCluster', 'TidbInitializer', 'TidbMonitor', ...JOB_KINDS],
  *check({ kind, spec }) {
    for (const [field, [accepts, otherwise, fix, severity]] of Object.entries(FIELDS[kind as Kind] ?? {})) {
      for (const [path, text] of textsAt(spec, keysOf(field))) {
        if (text === '' || isOpen(text) || accepts.test(text)) continue;
        yield at(joinPath(path), `is ${show(text)}, ${otherwise}.`, { fix, severity });
      }
    }
  },
};
