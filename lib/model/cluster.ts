/** What the operator makes of a spec. Nothing here alters or remembers what it is given. */
import type { KindMap } from '../api';
import type { ClusterBaseSpec, TidbClusterSpec } from '../api/tidb/cluster';
import type { HelperContainerSpec, RawConfig, ResourceRequirements } from '../api/tidb/common';
import type { ComponentSpec, SharedPodSpec } from '../api/tidb/component';
import type { TidbSpec } from '../api/tidb/tidb';
import type { TiflashSpec } from '../api/tidb/tiflash';
import type { TikvSpec } from '../api/tidb/tikv';
import { valueAt } from '../core/objects';
import {
  type ClusterComponent,
  type ComponentName,
  fieldsOf,
  type MEMBER_KINDS,
  type StatefulKind,
} from './components';
import type { ObjectOf } from './kinds';

export type Cluster = ObjectOf<'TidbCluster'>;
export type Stateful = ObjectOf<StatefulKind>;
export type MemberOwner = ObjectOf<(typeof MEMBER_KINDS)[number]>;

/** A resource with components: a manifest that has been read, or a spec that a construct is building. */
export type Owner = { [K in StatefulKind]: Pick<KindMap[K], 'kind' | 'spec'> }[StatefulKind];

/** The fields that are read of any component. */
export interface MemberSpec
  extends
    ComponentSpec,
    ResourceRequirements,
    Pick<TikvSpec, 'storageClassName' | 'storageVolumes' | 'dataSubDir' | 'scalePolicy' | 'privileged'>,
    Pick<TikvSpec, 'separateRaftLog' | 'separateRocksDBLog' | 'logTailer'>,
    Pick<TidbSpec, 'separateSlowLog' | 'slowLogTailer'>,
    Partial<Pick<TiflashSpec, 'replicas' | 'baseImage' | 'storageClaims'>> {
  readonly config?: RawConfig | TiflashSpec['config'];
  readonly storageSize?: string;
  readonly persistent?: boolean;
  readonly storage?: string;
}

/** One component of a resource. */
export interface Member {
  readonly name: ComponentName;
  readonly path: string;
  readonly spec: MemberSpec;
  /** The settings that it inherits. */
  readonly shared: SharedPodSpec;
}

const MEMBERS = Symbol('members');

/** An owner that may carry its own list of components. A copy of it does not. */
type Listed = Owner & { readonly [MEMBERS]?: readonly Member[] };

/** A copy of a resource that will not change, with its components listed once for the dozens of rules that ask. */
export function withMembers<T extends Owner>(owner: T): T {
  return Object.defineProperty({ ...owner }, MEMBERS, { value: membersOf(owner) });
}

/** Every component of a resource. Discovery is always among a cluster's, since the operator validates it regardless. */
export const membersOf = (owner: Listed): readonly Member[] => owner[MEMBERS] ?? listMembers(owner);

function listMembers({ kind, spec: shared }: Owner): Member[] {
  const members: Member[] = [];
  const add = (name: ComponentName, path: string, spec: unknown): void => {
    if (spec) members.push({ name, path, spec, shared });
  };
  for (const [field, name] of fieldsOf(kind)) {
    if (field === undefined) add(name, 'spec', shared);
    else if (field === 'pdms') (shared as TidbClusterSpec).pdms?.forEach((s, i) => add(s.name, `spec.pdms[${i}]`, s));
    else add(name, `spec.${field}`, valueAt(shared, [field]) ?? (name === 'discovery' && {}));
  }
  return members;
}

/** All but discovery, which is a Deployment of the operator's own image. */
export function statefulMembersOf(owner: Owner): Member[] {
  return membersOf(owner).filter(({ name }) => name !== 'discovery');
}

export function componentsOf(spec: TidbClusterSpec): ClusterComponent[] {
  return [...new Set(statefulMembersOf({ kind: 'TidbCluster', spec }).map(({ name }) => name as ClusterComponent))];
}

export function runsDiscovery(kind: string, spec: object): boolean {
  return kind === 'DMCluster' || Boolean(valueAt(spec, ['pd']) || valueAt(spec, ['acrossK8s']));
}

/** A setting that a component's own value replaces, and the path where it is, or would be, written. */
export function inherited<K extends keyof SharedPodSpec>(
  { path, spec, shared }: Member,
  key: K,
): { value: SharedPodSpec[K]; path: string } {
  return spec[key] === undefined
    ? { value: shared[key], path: `spec.${key}` }
    : { value: spec[key], path: `${path}.${key}` };
}

export const tikvVersionOf = (cluster: Cluster | undefined) => cluster?.spec.tikv?.version ?? cluster?.spec.version;

/** The containers that print a component's log files. */
export function tailersOf({ name, path, spec }: Member): { name: string; path: string; spec?: HelperContainerSpec }[] {
  const field = name === 'tidb' ? 'slowLogTailer' : 'logTailer';
  const logs: Partial<Record<ComponentName, (string | false | undefined)[]>> = {
    tidb: [spec.separateSlowLog !== false && 'slowlog'],
    tikv: [spec.separateRaftLog && 'raftlog', spec.separateRocksDBLog && 'rocksdblog'],
    tiflash: ['serverlog', 'errorlog', 'clusterlog'],
  };
  return (logs[name] ?? []).flatMap((log) => (log ? { name: log, path: `${path}.${field}`, spec: spec[field] } : []));
}

/** Whether it names a PD group that was there before it. */
export function joinsAnother(spec: TidbClusterSpec): boolean {
  return Boolean(spec.cluster?.name || spec.pdAddresses?.length);
}

/** Whether the spec itself shows that its members are not the whole database: it joins one, or is open to joiners. */
export function isPartOfDatabase(spec: TidbClusterSpec): boolean {
  return joinsAnother(spec) || spec.acrossK8s === true;
}

export function hasClusterTls({ tlsCluster }: ClusterBaseSpec): boolean {
  return tlsCluster?.enabled === true;
}

export function hasMysqlTls({ tidb }: TidbClusterSpec): boolean {
  return tidb?.tlsClient?.enabled === true;
}

/** The key in PD's `replication` section that holds the number of copies of each region, and its default. */
export const [COPIES_KEY, DEFAULT_COPIES] = ['max-replicas', 3] as const;

/** How many copies a new PD with these settings keeps. Undefined if what they state is no number. */
export function copiesIn(settings: unknown): number | undefined {
  const copies = valueAt(settings, ['replication', COPIES_KEY]) ?? DEFAULT_COPIES;
  return typeof copies === 'number' ? copies : undefined;
}
