import { isTimeZone } from '../../core/time-zone';
import { hasToken } from '../../core/tokens';
import { isAtLeast } from '../../core/version';
import { at } from '../report';
import { defineRule } from '../rule';
import { conflictsIn, type Reading } from './conditions';
import {
  amount,
  type ConfigFile,
  configFilesOf,
  type Conflict,
  isCertain,
  type Program,
  setting,
  SETTINGS_SOURCES,
  titleOf,
} from './files';
import { pdConflicts } from './pd-startup';
import { tidbConflicts } from './tidb-startup';
import { tiflashConflicts } from './tiflash-startup';
import { tikvConflicts } from './tikv-startup';

function* ticdcConflicts(file: ConfigFile): Iterable<Conflict> {
  if (amount(file, 'gc-ttl') === 0) yield ['sets gc-ttl to 0', 'give a number of seconds, such as 86400.'];
  const zone = setting(file, 'tz');
  if (typeof zone === 'string' && !/^(|system|local|utc)$/i.test(zone) && !hasToken(zone) && !isTimeZone(zone)) {
    yield [`sets tz to "${zone}", which is no time zone`, 'give a name such as "Asia/Shanghai".', 'maybe'];
  }
  const users = setting(file, 'security.client-allowed-user') ?? [];
  const checksUsers = setting(file, 'security.client-user-required') === true && isAtLeast(file.version, 'v8.0.0');
  if (checksUsers && Array.isArray(users) && users.length === 0) {
    yield ['sets security.client-user-required, and allows no user', 'list them in security.client-allowed-user.'];
  }
  if (!isAtLeast(file.version, 'v8.5.4') || setting(file, 'newarch')) return;
  // The older architecture then reads the file, and refuses the keys that it lacks.
  const { env = [], envFrom = [] } = file.member.spec;
  if (envFrom.length > 0 || env.some(({ name }) => name === 'TICDC_NEWARCH')) return;
  const keys = ['memory-limit-percentage', ...(isAtLeast(file.version, 'v8.5.6') ? ['security.redact-info-log'] : [])];
  const key = keys.find((one) => setting(file, one) !== undefined);
  if (key) yield [`sets ${key} without newarch`, 'set newarch = true, or remove it.'];
}

function* tiproxyConflicts(file: ConfigFile): Iterable<Conflict> {
  const size = amount(file, 'proxy.conn-buffer-size') ?? 0;
  if (size > 0 && size < 1024) yield [`sets proxy.conn-buffer-size to ${size}`, 'give at least 1024, in bytes.'];
  const lacksPrefix = (v: Reading) => /^[^/]+$/.test(String(v.value('ha.virtual-ip', ''))) && !!v.value('ha.interface');
  yield* conflictsIn(file, [[lacksPrefix, 'add the length of the prefix, as in "10.0.1.10/24".']]);
}

const CHECKS: Readonly<Partial<Record<Program, (file: ConfigFile) => Iterable<Conflict>>>> = {
  pd: pdConflicts,
  tikv: tikvConflicts,
  tidb: tidbConflicts,
  tiflash: tiflashConflicts,
  'tiflash-proxy': tikvConflicts,
  ticdc: ticdcConflicts,
  tiproxy: tiproxyConflicts,
};

export const startupConflicts = (file: ConfigFile): Conflict[] => [...(CHECKS[file.program]?.(file) ?? [])];

export const configFailsStartup = defineRule({
  id: 'config-fails-startup',
  severity: 'error',
  summary: 'Settings that each look right fail a check that their program makes at start.',
  cause:
    'Each program compares some keys with each other, or with their defaults, and exits if they do not fit. The ' +
    'first pod to restart then stays down. On a release outside v7.5 to v8.5, or with no replicas, this is a warning.',
  fix: 'change the keys as the finding says.',
  sources: SETTINGS_SOURCES,
  kinds: ['TidbCluster'],
  *check(cluster, { index }) {
    for (const file of configFilesOf(index, cluster)) {
      if (Object.keys(file.settings).length === 0) continue;
      for (const [what, fix, certainty] of startupConflicts(file)) {
        const [result, severity] =
          isCertain(file) && !certainty ? (['does', 'error'] as const) : (['may', 'warning'] as const);
        yield at(file.path, `${what}, so ${titleOf(file)} ${result} not start.`, { fix, severity });
      }
    }
  },
});
