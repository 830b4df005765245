/** What BR, Dumpling and Lightning make of the arguments that the operator passes on unchecked. */
import { show } from '../../core/errors';
import { isSlip, nearest } from '../../core/suggest';
import { isAtLeast, isBelow } from '../../core/version';
import { isOpen } from '../general/placeholders';
import type { Report } from '../rule';
import { doubtful, invalid, type Job, modeOf, optionsOf, softenedIf } from './jobs';

const NAME = /\/(\\.|[^/\\])+\/|"(""|[^"])+"|`(``|[^`])+`|([\w$*?\u0080-\uffff]|\\[^a-zA-Z\d]|\[(\\.|[^\\\]])+\])+/;

function* filterProblems(job: Job): Iterable<Report> {
  if (job.type === 'compaction' || !job.spec.tableFilter) return;
  const pattern = new RegExp(`^([#@].*|!?(${NAME.source})?\\.(${NAME.source})|)$`);
  for (const [i, text] of job.spec.tableFilter.entries()) {
    // Dumpling reads each as a line of CSV.
    const isList = !job.spec.br && job.type === 'backup' && /[,"]/.test(text);
    if (isList || isOpen(text) || pattern.test(text.trim())) continue;
    const fix = 'write one DATABASE.TABLE, such as "shop.*". Put a name with other signs in backticks.';
    yield invalid(`${job.path}.tableFilter[${i}]`, `is ${show(text)}, which is no table pattern`, fix);
  }
}

const NUMBER = '\\+?[\\d_]+|0[box][\\da-f_]+';

/** The values that a flag takes, as a pattern. */
const VALUES: Readonly<Record<string, string>> = {
  'log-level': 'debug|info|warn|warning|error|dpanic|panic|fatal',
  compression: 'lz4|zstd|snappy',
  'crypter.method': 'plaintext|aes128-ctr|aes192-ctr|aes256-ctr',
  lastbackupts: NUMBER,
  ratelimit: NUMBER,
  concurrency: NUMBER,
  consistency: 'auto|snapshot|lock|none',
  filetype: 'sql|csv|parquet',
  threads: NUMBER,
  rows: NUMBER,
};

/** The flags that only one of BR's commands has, and those that are often given to any. */
const FLAGS = {
  backup: 'lastbackupts backupts timeago compression compression-level ignore-stats gcttl',
  restore: 'with-sys-table ddl-batch-size load-stats online restored-ts',
  any: 'ratelimit checksum check-requirements log-level log-file send-credentials-to-tikv crypter.method crypter.key',
};

function valueProblem(path: string, flag: string, value: string): Report[] {
  const wanted = Object.hasOwn(VALUES, flag) && VALUES[flag];
  // To some flags, an empty value is the default.
  if (!wanted || isOpen(value) || new RegExp(`^(${wanted}|)$`, 'i').test(value)) return [];
  const fix = wanted === NUMBER ? 'give a whole number, with no unit or quotes.' : `give one of ${wanted}.`;
  return [invalid(path, `gives --${flag} the value ${show(value)}`, fix.replaceAll('|', ', '))];
}

function* optionProblems(job: Job, path: string, options: readonly string[], version?: string): Iterable<Report> {
  const command = modeOf(job) === 'log' ? 'log' : job.type;
  const given = new Map<string, string>();
  for (const [i, option] of options.entries()) {
    const [, flag, joined] = /^--([\w.-]+)(?:=(.*))?$/.exec(option) ?? [];
    if (flag === undefined) continue;
    const [own, value] = [`${path}[${i}]`, joined ?? options[i + 1] ?? ''];
    given.set(flag, value);
    yield* valueProblem(own, flag, value);
    if (!job.spec.br) continue;
    const owner = (['backup', 'restore'] as const).find((name) => FLAGS[name].split(' ').includes(flag));
    const guess = owner ? flag : nearest(flag, `${FLAGS.any} ${command === 'backup' ? FLAGS.backup : ''}`.split(' '));
    if (owner && owner !== command) {
      yield invalid(own, `is --${flag}, which only \`br ${owner}\` knows`, 'remove it.');
    } else if (joined === undefined && /^(true|false)$/.test(value)) {
      yield invalid(own, `is followed by "${value}", which BR takes for a command`, `write "--${flag}=${value}".`);
    } else if (isSlip(flag, guess) && guess !== flag) {
      yield doubtful(own, `is --${flag}, which BR may not know.`, `did you mean --${guess}?`);
    } else if (flag === 'storage' && job.type === 'backup') {
      yield doubtful(own, 'moves the files from where the operator then looks for them.', 'use bucket and prefix.');
    }
  }
  const bits = Number(/^aes(128|192|256)-ctr$/i.exec(given.get('crypter.method') ?? '')?.[1]);
  const key = given.get('crypter.key');
  if (!bits || command === 'log') return;
  const isKey = key?.includes('$') || new RegExp(`^[\\da-f]{${bits / 4}}$`, 'i').test(key ?? '');
  // A whole option may be a secret that is filled in later.
  if (!options.some(isOpen) && (given.get('crypter.key-file') ? key : !isKey)) {
    const fix = `give either --crypter.key, of ${bits / 4} hex digits, or --crypter.key-file.`;
    yield invalid(path, 'has no key that fits --crypter.method, or has two', fix);
  } else if (command === 'backup') {
    const rest = "encrypts the backup's metadata, which the operator then cannot read, so it is marked Failed.";
    yield doubtful(path, rest, "use the bucket's own encryption.");
  } else if (modeOf(job) === 'pitr' && isBelow(version, 'v8.4.0')) {
    const fix = 'restore the snapshot first, and then the log from logRestoreStartTs.';
    yield doubtful(path, 'has a key, which a BR before v8.4 does not use in a point-in-time restore.', fix);
  }
}

/** `version` is that of BR. */
export function* argumentProblems(job: Job, version?: string): Iterable<Report> {
  if (job.type === 'compaction') return;
  const { path, spec } = job;
  const { br } = spec;
  yield* filterProblems(job);
  for (const report of optionProblems(job, `${path}.${br ? 'br' : 'dumpling'}.options`, optionsOf(job), version)) {
    // The flags of later releases are not known.
    yield softenedIf(isAtLeast(version, 'v8.6.0'), report);
  }
  if (!br) return;
  if (br.logLevel) yield* valueProblem(`${path}.br.logLevel`, 'log-level', br.logLevel);
  if (modeOf(job) !== 'log') return;
  if (br.timeAgo) yield invalid(`${path}.br.timeAgo`, 'is set, which `br log` does not know', 'use commitTs.');
  if (br.concurrency !== undefined && !isBelow(version, 'v8.0.0')) {
    yield doubtful(`${path}.br.concurrency`, 'is set, which the `br log` of later releases refuses.', 'remove it.');
  }
}
