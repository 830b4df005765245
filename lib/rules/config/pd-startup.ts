/** What PD checks at start, beyond the type and range of each key. */
import { isAtLeast } from '../../core/version';
import { isOpen } from '../general/placeholders';
import { amount, type ConfigFile, type Conflict, setting } from './files';

const SWITCHES = [
  'remove-down-replica',
  'replace-offline-replica',
  'make-up-replica',
  'remove-extra-replica',
  'location-replacement',
];

/** A number that PD replaces with its default when it is absent or 0. NaN if it cannot be known. */
function orDefault(file: ConfigFile, key: string, fallback: number): number {
  return setting(file, key) === undefined ? fallback : (amount(file, key) ?? NaN) || fallback;
}

function text(file: ConfigFile, key: string): string | undefined {
  const value = setting(file, key);
  return typeof value === 'string' && !isOpen(value) ? value : undefined;
}

function* scheduling(file: ConfigFile): Iterable<Conflict> {
  const [low, high] = [
    orDefault(file, 'schedule.low-space-ratio', 0.8),
    orDefault(file, 'schedule.high-space-ratio', 0.7),
  ];
  if (low <= high && low > 0 && high <= 1) {
    yield [
      `ends up with schedule.low-space-ratio at ${low} and high-space-ratio at ${high}`,
      'keep low-space-ratio, the share in use at which space is low, above high-space-ratio.',
    ];
  }
  const threshold = 'schedule.slow-store-evicting-affected-store-ratio-threshold';
  if (amount(file, threshold) === 0) yield [`sets ${threshold} to 0`, 'remove it, or give a share above 0.'];
  for (const name of SWITCHES) {
    const value = setting(file, `schedule.enable-${name}`);
    if (typeof value !== 'boolean' || value !== setting(file, `schedule.disable-${name}`)) continue;
    yield [`sets both schedule.enable-${name} and disable-${name} to ${value}`, `remove disable-${name}.`];
  }
  const [level, labels = []] = [
    text(file, 'replication.isolation-level'),
    setting(file, 'replication.location-labels'),
  ];
  if (level && Array.isArray(labels) && !labels.includes(level) && !labels.some(isOpen)) {
    yield [
      `sets replication.isolation-level to "${level}", which is not among its location-labels`,
      'add it to replication.location-labels, or remove it.',
    ];
  }
}

function* server(file: ConfigFile): Iterable<Conflict> {
  const address = text(file, 'pd-server.dashboard-address');
  if (address !== undefined && !/^(auto$|none$|[a-z][a-z\d+.-]*:\/\/[^/])/i.test(address)) {
    yield ['has a pd-server.dashboard-address that is no URL', 'give "auto", "none" or the URL of one PD.'];
  }
  if (setting(file, 'pd-server.trace-region-flow') !== undefined && isAtLeast(file.version, 'v8.5.1')) {
    yield ['sets pd-server.trace-region-flow', 'remove it: pd-server.flow-round-by-digit has replaced it.'];
  }
  const [tick, election] = [orDefault(file, 'tick-interval', 0.5), orDefault(file, 'election-interval', 3)];
  if (tick > 0 && election > 0 && 5 * Math.floor(tick * 1000) > Math.round(election * 1000)) {
    yield [
      `leaves election-interval at ${election}s and tick-interval at ${tick}s`,
      'make election-interval at least five times tick-interval.',
    ];
  }
}

function* againstFlags(file: ConfigFile): Iterable<Conflict> {
  const { dataSubDir, replicas = 1 } = file.member.spec;
  const folder = `/var/lib/pd/${dataSubDir ?? ''}/`.replace(/\/+/g, '/');
  const key = text(file, 'log.file.filename') ? 'log.file.filename' : 'log-file';
  const log = text(file, key);
  if (log?.startsWith(folder) && !log.includes('/../')) {
    yield [`puts ${key} inside the data folder ${folder}`, 'log to a volume of its own, or remove the key.'];
  }
  // The first member is given --initial-cluster and the others --join, and PD refuses to have both.
  const seed = ['join', 'initial-cluster'].find((name) => text(file, name));
  if (seed && replicas > 1) yield [`sets ${seed}, which clashes with a flag of the operator's`, 'remove it.'];
}

export function pdConflicts(file: ConfigFile): Conflict[] {
  return [...scheduling(file), ...server(file), ...againstFlags(file)];
}
