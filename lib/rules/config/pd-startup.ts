/** What PD checks at start, beyond the type and range of each key. */
import { parseGoDuration } from '../../core/duration';
import { isAtLeast } from '../../core/version';
import { isOpen } from '../general/placeholders';
import { type Condition, type Conditions, conditionsFor, conflictsIn, type Reading } from './conditions';
import type { ConfigFile, Conflict } from './files';
import { ALL_FILES_FIX, namesSomeFiles } from './tikv-startup';

const SWITCHES = [
  'remove-down-replica',
  'replace-offline-replica',
  'make-up-replica',
  'remove-extra-replica',
  'location-replacement',
];

const ENCRYPTION = 'security.encryption';

const text = (v: Reading, key: string) => String(v.value(key) ?? '');

function logsAmongData(v: Reading): boolean {
  const folder = `/var/lib/pd/${v.file.member.spec.dataSubDir ?? ''}/`.replace(/\/+/g, '/');
  const log = text(v, 'log.file.filename') || text(v, 'log-file');
  return log.startsWith(folder) && !log.includes('/../');
}

const CONDITIONS: Conditions = {
  schedule: () => [
    [
      // PD takes 0 for the default, here and for the intervals.
      (v) => (v.number('schedule.low-space-ratio', 0.8) || 0.8) <= (v.number('schedule.high-space-ratio', 0.7) || 0.7),
      'keep low-space-ratio, the share in use at which space is low, above high-space-ratio.',
    ],
    [
      (v) => v.number('schedule.slow-store-evicting-affected-store-ratio-threshold') === 0,
      'remove it, or give a share above 0.',
    ],
    ...SWITCHES.map((name): Condition => [
      (v) =>
        v.has(`schedule.enable-${name}`) && v.value(`schedule.enable-${name}`) === v.value(`schedule.disable-${name}`),
      `remove disable-${name}.`,
    ]),
  ],
  replication: () => [
    [
      (v) => {
        const [level, labels] = [text(v, 'replication.isolation-level'), v.value('replication.location-labels', [])];
        return level !== '' && Array.isArray(labels) && !labels.includes(level) && !labels.some(isOpen);
      },
      'add the isolation-level to location-labels, or remove it.',
    ],
  ],
  'pd-server': () => [
    [
      (v) => !/^(auto$|none$|[a-z][a-z\d+.-]*:\/\/[^/])/i.test(text(v, 'pd-server.dashboard-address')),
      'give "auto", "none" or the URL of one PD.',
    ],
    [
      (v) => isAtLeast(v.file.version, 'v8.5.1') && v.value('pd-server.trace-region-flow') !== undefined,
      'remove it: pd-server.flow-round-by-digit has replaced it.',
    ],
  ],
  'tick-interval election-interval': () => [
    [(v) => v.number('tick-interval') > 0 && v.number('tick-interval') < 0.001, 'give at least "1ms".'],
    [
      (v) => {
        const [election, tick] = [v.number('election-interval', '3s') || 3, v.number('tick-interval', '500ms') || 0.5];
        return election > 0 && 5 * Math.floor(tick * 1000) > Math.round(election * 1000);
      },
      'make election-interval at least five times tick-interval.',
    ],
  ],
  'auto-compaction-retention': () => [
    [
      (v) => {
        const retention = text(v, 'auto-compaction-retention');
        return !/^(\+?\d+)?$/.test(retention) && parseGoDuration(retention) === undefined;
      },
      'give a whole number in quotes, or a duration such as "24h", in units up to hours.',
    ],
  ],
  security: () => [
    [
      (v) => v.before('v8.3.0') && typeof v.value('security.redact-info-log') === 'string',
      'give true or false. "marker" needs v8.3.',
    ],
    [(v) => namesSomeFiles(v, ['security.cert-path', 'security.key-path']), ALL_FILES_FIX],
    [
      // Before v8.3, PD notices only that this has kept it from filling in the master key's type.
      (v) =>
        v.number(`${ENCRYPTION}.data-key-rotation-period`) < 0 &&
        !(v.before('v8.3.0') && text(v, `${ENCRYPTION}.master-key.type`)),
      'give a duration above 0.',
    ],
    [
      (v) =>
        text(v, `${ENCRYPTION}.data-encryption-method`).startsWith('aes') &&
        v.value(`${ENCRYPTION}.master-key.type`) === 'file' &&
        v.value(`${ENCRYPTION}.master-key.path`, '') === '',
      "set the master key's path.",
    ],
  ],
  'log log-file': () => [[logsAmongData, 'log outside the data folder, to a volume of its own, or remove the key.']],
  'join initial-cluster initial-cluster-state': () => [
    // The first member is given --initial-cluster and the others --join, and PD refuses to have both.
    ...['join', 'initial-cluster'].map((name): Condition => [
      (v) => (v.file.member.spec.replicas ?? 1) > 1 && text(v, name) !== '',
      "remove it: it clashes with a flag of the operator's.",
    ]),
    [
      (v) => v.value('initial-cluster-state') === 'existing',
      'remove it: the first PD of a new cluster has none to join.',
      'maybe',
    ],
  ],
};

export function pdConflicts(file: ConfigFile): Iterable<Conflict> {
  return conflictsIn(file, conditionsFor(file, CONDITIONS));
}
