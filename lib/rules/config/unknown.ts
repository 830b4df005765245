import { childOf, firstReleaseOf, isRemoved, rootOf, type Setting } from '../../api/settings/setting';
import { show } from '../../core/errors';
import { isSlip, nearest } from '../../core/suggest';
import { hasToken } from '../../core/tokens';
import { isBelow } from '../../core/version';
import { MEMBER_KINDS } from '../../model/components';
import { at } from '../report';
import { defineRule, type Report } from '../rule';
import {
  type ConfigFile,
  configFilesOf,
  isCertain,
  isKnownRelease,
  isMisfit,
  type Program,
  SETTINGS_SOURCES,
  titleOf,
} from './files';
import { wordsOf } from './object-keys';
import { startupConflicts } from './startup';
import { type Fault, faultsOf } from './survey';
import { isStrictProfileKey } from './tiflash-startup';

const DM = 'log-file log-format log-level ssl-ca ssl-cert ssl-key cert-allowed-cn';

/** The main keys of the programs whose settings have no type. Others exist, so only a near miss says anything. */
const MAIN_KEYS: Readonly<Partial<Record<Program, string>>> = {
  tso: 'lease log metric security',
  scheduling: 'lease log metric replication schedule security',
  pump: 'heartbeat-interval security storage',
  'dm-master': `${DM} experimental openapi rpc-rate-burst rpc-rate-limit rpc-timeout`,
  'dm-worker': `${DM} keepalive-ttl`,
  'ng-monitoring': 'continuous-profiling log security storage tsdb',
};

/** The newest release of TiCDC whose keys are all listed. A later patch may add one. */
const PAST_TICDC = 'v8.5.8';

/** The keys of a section that a release still reads. */
function keysOf(section: Setting, version: string | undefined): [string, Setting][] {
  return Object.keys(section.schema.properties ?? {}).flatMap((name): [string, Setting][] => {
    const setting = childOf(section, name);
    return setting && !isRemoved(setting, version) ? [[name, setting]] : [];
  });
}

/** The sections that have each key, the shallowest first. */
function homesOf({ program, version }: ConfigFile): Map<string, string[]> {
  const homes = new Map<string, string[]>();
  const root = rootOf(program);
  const queue: [string, Setting][] = root ? [['', root]] : [];
  for (const [path, section] of queue) {
    for (const [name, setting] of keysOf(section, version)) {
      homes.set(name, [...(homes.get(name) ?? []), path]);
      if (setting.schema.properties) queue.push([path ? `${path}.${name}` : name, setting]);
    }
  }
  return homes;
}

/** A fix for an unknown key, and whether it shows that the key is a slip rather than one of another release. */
function guessAt(file: ConfigFile, { key, setting }: Fault, homes: () => Map<string, string[]>) {
  const name = key.at(-1) ?? '';
  const guess = nearest(
    name,
    keysOf(setting, file.version).map(([known]) => known),
  );
  const spelling = guess && `did you mean "${guess}"?`;
  if (isSlip(name, guess)) return { fix: spelling, isSure: true };
  // A key in quotes keeps its dots.
  const last = name.slice(name.lastIndexOf('.') + 1);
  const [home, ...others] = homes().get(last) ?? [];
  if (home === undefined) return { fix: spelling, isSure: false };
  const places = [home, ...others.slice(0, 2)].map((path) => (path ? `under [${path}]` : 'above the first [section]'));
  return { fix: `write ${last} ${places.join(' or ')}.`, isSure: true };
}

function* unknownIn(file: ConfigFile, faults: readonly Fault[]): Iterable<Report> {
  const { program, path, version } = file;
  const [title, isKnown] = [titleOf(file), isKnownRelease(file)];
  let slips: (string | undefined)[] | undefined;
  let homes: Map<string, string[]> | undefined;
  for (const fault of faults) {
    const { kind, key, setting } = fault;
    if ((kind !== 'unknown' && kind !== 'too-new') || isStrictProfileKey(file, key)) continue;
    const isFatal = program === 'ticdc' && key[0] !== 'debug' && isCertain(file) && isBelow(version, PAST_TICDC);
    const result = isFatal ? ', so it does not start' : '';
    const severity = isFatal ? 'error' : 'warning';
    const what = `has ${show(key.join('.'))}, which`;
    if (kind === 'too-new') {
      const fix = `remove it, or upgrade to v${firstReleaseOf(setting, version)}.`;
      yield at(path, `${what} ${title} ${version} does not have yet${result}.`, { fix, severity });
      continue;
    }
    // Where the misspelling stops the program, `config-fails-startup` names it.
    if ((slips ??= startupConflicts(file).map(([, , , slip]) => slip)).includes(key.join('.'))) continue;
    const { fix, isSure } = guessAt(file, fault, () => (homes ??= homesOf(file)));
    // TiFlash looks its keys up all over its code, and other releases have keys of their own.
    const isListed = program !== 'tiflash' && (isKnown || key.length === 1);
    if (isListed || isSure) yield at(path, `${what} is not a setting of ${title}${result}.`, { fix, severity });
  }
}

export const configUnknownKey = defineRule({
  id: 'config-unknown-key',
  severity: 'error',
  summary: 'A `config` has a section or key that this release of its program does not know.',
  cause:
    'TiCDC refuses to start, which is an error. The other programs run without the setting, which is a warning. On a ' +
    'release outside v7.5 to v8.5, a key inside a section is reported only if it looks misspelt or misplaced.',
  fix: 'correct the spelling, or move the key under the [section] that it belongs to.',
  sources: SETTINGS_SOURCES,
  kinds: MEMBER_KINDS,
  *check(object, { index }) {
    for (const file of configFilesOf(index, object)) {
      // An object has key names of the operator's own, and a rule of its own.
      if (typeof file.raw !== 'string') continue;
      yield* unknownIn(file, faultsOf(index, file));
      const known = wordsOf(MAIN_KEYS[file.program] ?? '');
      for (const name of file.program in MAIN_KEYS ? Object.keys(file.settings) : []) {
        const guess = known.includes(name) || hasToken(name) || name.includes('_') ? undefined : nearest(name, known);
        if (!isSlip(name, guess)) continue;
        const rest = `has ${show(name)}, which is not a setting of ${titleOf(file)}.`;
        yield at(file.path, rest, { fix: `did you mean "${guess}"?`, severity: 'warning' });
      }
    }
  },
});

export const configKeyRemoved = defineRule({
  id: 'config-key-removed',
  severity: 'warning',
  summary: 'A `config` sets a key that this release no longer acts on.',
  cause:
    'The key was dropped, renamed or turned into a system variable, and the program starts without it. So an upgrade ' +
    'quietly undoes the setting. `diff` reports this for the new release.',
  fix: 'remove the key, and set its successor if the finding names one.',
  sources: SETTINGS_SOURCES,
  kinds: ['TidbCluster'],
  *check(cluster, { index }) {
    for (const file of configFilesOf(index, cluster)) {
      for (const { kind, key, setting } of faultsOf(index, file)) {
        const name = key.join('.');
        if (isStrictProfileKey(file, key)) continue;
        if (kind !== 'removed' || isMisfit(file, name)) continue;
        const { successor, variable } = setting.tags;
        const instead = variable
          ? `remove it, and run SET GLOBAL ${variable} = ... in SQL.`
          : successor && `set ${successor} instead.`;
        const rest = `sets ${name}, which no longer works in ${titleOf(file)} ${file.version}.`;
        yield at(file.path, rest, { fix: instead ?? 'remove it.' });
      }
    }
  },
});
