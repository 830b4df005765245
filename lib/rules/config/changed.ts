/** Settings that cannot be changed once there is data. */
import { FORMATS } from '../../api/settings/amounts';
import { childOf, isRemoved, isTooNew, rootOf, type Setting } from '../../api/settings/setting';
import { isPlainObject } from '../../core/objects';
import { hasToken } from '../../core/tokens';
import { type Cluster, membersOf } from '../../model/cluster';
import { same } from '../diff/values';
import { isPlaceholder } from '../general/placeholders';
import { at } from '../report';
import { type ChangeContext, defineChangeRule, type Report } from '../rule';
import { operatorIssue } from '../sources';
import { type ConfigFile, configFilesOf, SETTINGS_SOURCES, titleOf } from './files';
import { filesAround, strandedData } from './stranded';
import { keptValues } from './tikv-stored';
import { shown } from './values';

type Tag = 'creationOnly' | 'dataFormat';

interface Edit {
  readonly key: string;
  readonly from: unknown;
  readonly to: unknown;
  readonly setting: Setting;
}

/** What a program makes of a value, so that `"1GB"` is `"1024MiB"`, and a default is the same when spelled out. */
function meaningOf(given: unknown, { schema, tags }: Setting): unknown {
  const value: unknown = given ?? (tags.default === undefined ? undefined : JSON.parse(tags.default));
  if (typeof value === 'string' && tags.anyCase !== undefined) return value.toLowerCase();
  return FORMATS[schema.format ?? '']?.read(value) ?? value;
}

function* editsIn(from: unknown, to: unknown, setting: Setting, key: string): Generator<Edit> {
  const [was, is] = [from ?? {}, to ?? {}];
  if (setting.schema.type === 'object' && isPlainObject(was) && isPlainObject(is)) {
    for (const name of new Set([...Object.keys(is), ...Object.keys(was)])) {
      const child = childOf(setting, name);
      if (child) yield* editsIn(was[name], is[name], child, key ? `${key}.${name}` : name);
    }
  } else if (!hasToken(from) && !hasToken(to) && !same(meaningOf(from, setting), meaningOf(to, setting))) {
    yield { key, from, to, setting };
  }
}

function* changed(tag: Tag, before: Cluster, after: Cluster, { oldIndex, index }: ChangeContext): Iterable<Report> {
  const [olds, news] = [configFilesOf(oldIndex, before), configFilesOf(index, after)];
  const runs = (cluster: Cluster, { member }: ConfigFile) =>
    membersOf(cluster).some(({ name }) => name === member.name);
  for (const file of new Map([...olds, ...news].map((one) => [one.program, one])).values()) {
    const [was, is] = [olds, news].map((files) => files.find(({ program }) => program === file.program));
    if (was?.raw === is?.raw || was?.problem || is?.problem || !runs(before, file) || !runs(after, file)) continue;
    const root = rootOf(file.program);
    for (const { key, from, to, setting } of root ? editsIn(was?.settings, is?.settings, root, '') : []) {
      const advice = setting.tags[tag];
      if (advice === undefined || (tag === 'creationOnly' && setting.tags.dataFormat !== undefined)) continue;
      if (isRemoved(setting, file.version) || isTooNew(setting, file.version)) continue;
      if ([was, is].some((one) => one?.misfits?.some((misfit) => misfit.needs && misfit.key === key))) continue;
      const said = (value: unknown): string => (value === undefined ? 'its default' : shown(value));
      const result =
        tag === 'creationOnly'
          ? `but ${titleOf(file)} reads that only when it first creates its data`
          : `after which ${titleOf(file)} cannot use the data that it has`;
      // A placeholder may stand for the value that is in use.
      const severity = isPlaceholder(from) || isPlaceholder(to) ? 'warning' : undefined;
      const values = Array.isArray(from ?? to) ? '' : ` from ${said(from)} to ${said(to)}`;
      yield at(file.path, `changes ${key}${values}, ${result}.`, { fix: advice || undefined, severity });
    }
  }
}

export const configFixedAtCreation = defineChangeRule({
  id: 'config-fixed-at-creation',
  severity: 'warning',
  kinds: ['TidbCluster'],
  summary: 'A setting changes that is read only when the data is first created.',
  cause:
    'The pods restart, and go on with the value that they stored, so the manifest stops describing the cluster. ' +
    "TiKV also keeps Titan's `min-blob-size`, and from v8.5.3 the limits of a region, when their keys are removed.",
  fix: 'put it back. To use the new value, create a new cluster and move the data.',
  sources: [...SETTINGS_SOURCES, operatorIssue(5729)],
  *compare(before, after, context) {
    if (!after) return;
    yield* changed('creationOnly', before, after, context);
    const files = filesAround('tikv', before, after, context);
    if (files) yield* keptValues(...files);
  },
});

export const configChangesDataFormat = defineChangeRule({
  id: 'config-changes-data-format',
  severity: 'error',
  kinds: ['TidbCluster'],
  summary: 'A setting changes that says where or how the existing data is stored.',
  cause:
    'The first pod to restart refuses its data, or starts without it. It is a warning where that depends on what ' +
    'the store holds. From v8.5.3, that includes the last limits of a region, which must fit the ones that are set.',
  fix: 'put it back. To use the new value, create a new cluster and move the data.',
  sources: SETTINGS_SOURCES,
  compare: (before, after, context) =>
    after ? [...changed('dataFormat', before, after, context), ...strandedData(before, after, context)] : [],
});
