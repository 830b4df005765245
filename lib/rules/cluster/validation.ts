import { isIP } from 'node:net';
import type { EnvVar } from 'kubernetes-types/core/v1';
import { parseGoDuration } from '../../core/duration';
import { show } from '../../core/errors';
import { joinPath } from '../../core/objects';
import { type Cluster, type MemberOwner, membersOf, type MemberSpec } from '../../model/cluster';
import { MEMBER_KINDS } from '../../model/components';
import { configFileOf, isMisfit, setting } from '../config/files';
import { isOpen } from '../general/placeholders';
import { servicesOf } from '../general/services';
import type { ObjectIndex } from '../object-index';
import { at } from '../report';
import { defineRule, type Report } from '../rule';
import { operatorSource, VALIDATION_SOURCE } from '../sources';

export const IGNORED_SOURCES = [
  VALIDATION_SOURCE,
  operatorSource('pkg/controller/tidbcluster/tidb_cluster_control.go'),
];
export const IGNORED_CAUSE =
  'The API server stores the object, but it fails the validation in the operator, which then does nothing for it, ' +
  'failover included. The only sign is a FailedValidation event: an old Ready condition stays.';

/** A report on a value for which the operator passes over the whole object. */
export function refused(path: string, what: string, fix: string): Report {
  return at(path, `${what}, so the operator ignores the whole object.`, { fix });
}

/** The operator validates every component but TiProxy. */
function validated(object: MemberOwner): { path: string; spec: MemberSpec }[] {
  const members = membersOf(object).filter(({ name }) => name !== 'tiproxy');
  return object.kind === 'TidbNGMonitoring' ? [...members, { path: 'spec', spec: object.spec }] : members;
}

function* envProblems({ name, value, valueFrom }: EnvVar, path: string): Iterable<Report> {
  if (!/^[-._a-zA-Z][-._a-zA-Z0-9]*$/.test(name) && !isOpen(name)) {
    yield refused(`${path}.name`, `is ${show(name)}`, 'use letters, digits and "_", and start with no digit.');
  }
  if (!valueFrom) return;
  const from = `${path}.valueFrom`;
  const unsupported = (['fieldRef', 'resourceFieldRef'] as const).find((key) => valueFrom[key]);
  const sources = (['configMapKeyRef', 'secretKeyRef'] as const).filter((key) => valueFrom[key]);
  if (unsupported) {
    yield refused(`${from}.${unsupported}`, 'is not supported', 'give a value, a secretKeyRef or a configMapKeyRef.');
  } else if (sources.length + (value ? 1 : 0) > 1 || sources.length === 0) {
    yield refused(from, 'is not the one source of the value', 'give one of value, secretKeyRef and configMapKeyRef.');
  }
  for (const source of sources) {
    for (const [field, pattern] of [
      ['name', /^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$/],
      ['key', /^[-.\w]+$/],
    ] as const) {
      const text = valueFrom[source]?.[field] ?? '';
      if (pattern.test(text) || isOpen(text)) continue;
      yield refused(`${from}.${source}.${field}`, `is ${show(text)}`, `give a valid ${field}.`);
    }
  }
}

export const envUnsupported = defineRule({
  id: 'env-unsupported',
  severity: 'error',
  summary: "A component's `env` has an entry that the operator refuses, such as a `fieldRef`.",
  cause: IGNORED_CAUSE,
  fix: 'give each variable a valid name, and one of value, secretKeyRef and configMapKeyRef.',
  sources: IGNORED_SOURCES,
  kinds: MEMBER_KINDS,
  *check(object) {
    for (const { path, spec } of validated(object)) {
      for (const [i, entry] of spec.env?.entries() ?? []) yield* envProblems(entry, `${path}.env[${i}]`);
    }
  },
});

function* memberProblems(object: MemberOwner): Iterable<Report> {
  for (const { path, spec } of validated(object)) {
    for (const [i, { image }] of spec.additionalContainers?.entries() ?? []) {
      if (!image) yield refused(`${path}.additionalContainers[${i}].image`, 'is not set', 'give the image.');
    }
    for (const [i, { name }] of spec.storageVolumes?.entries() ?? []) {
      if (!name) yield refused(`${path}.storageVolumes[${i}].name`, 'is empty', 'give a name.');
    }
    for (const key of ['scaleInParallelism', 'scaleOutParallelism'] as const) {
      const count = spec.scalePolicy?.[key] ?? 1;
      if (count < 1) yield refused(`${path}.scalePolicy.${key}`, `is ${count}`, 'give 1 or more.');
    }
  }
  for (const [key, value] of Object.entries(object.metadata.annotations ?? {})) {
    if (!/^(pd|tidb|tikv|tiflash|tiproxy|ticdc|dm-master|dm-worker)\.tidb\.pingcap\.com\/delete-slots$/.test(key))
      continue;
    if (/^\s*(null|\[\s*(-?\d+\s*(,\s*-?\d+\s*)*)?\])\s*$/.test(value) || isOpen(value)) continue;
    yield refused(
      joinPath(['metadata', 'annotations', key]),
      `is ${show(value)}`,
      'give a JSON list, such as "[1,3]".',
    );
  }
}

function* logVolume(path: string, name: string | undefined, spec: MemberSpec): Iterable<Report> {
  if (!name || isOpen(name)) return;
  const has = (list?: readonly { name: string }[]) => list?.some((item) => item.name === name || isOpen(item.name));
  if (has(spec.additionalVolumes) && has(spec.additionalVolumeMounts)) return;
  if (has(spec.storageVolumes)) {
    if (has(spec.storageVolumes?.filter(({ mountPath }) => mountPath))) return;
    yield at(path, `is ${show(name)}, a volume with no mountPath, so every sync fails.`, { fix: 'give it one.' });
    return;
  }
  const fix = 'name one of storageVolumes, or a volume that is in both additionalVolumes and additionalVolumeMounts.';
  yield refused(path, `is ${show(name)}, which names no volume`, fix);
}

function* clusterProblems(cluster: Cluster, index: ObjectIndex): Iterable<Report> {
  const { tikv, tidb, pdAddresses } = cluster.spec;
  for (const [i, address] of pdAddresses?.entries() ?? []) {
    if (/^https?:/i.test(address) || isOpen(address)) continue;
    yield refused(`spec.pdAddresses[${i}]`, `is ${show(address)}`, 'start it with http:// or https://.');
  }
  if (tidb && tidb.separateSlowLog !== false)
    yield* logVolume('spec.tidb.slowLogVolumeName', tidb.slowLogVolumeName, tidb);
  if (tikv?.separateRaftLog) yield* logVolume('spec.tikv.raftLogVolumeName', tikv.raftLogVolumeName, tikv);
  if (tikv?.separateRocksDBLog) yield* logVolume('spec.tikv.rocksDBLogVolumeName', tikv.rocksDBLogVolumeName, tikv);
  if (/^\/|(^|\/)\.\.(\/|$)/.test(tikv?.dataSubDir ?? '')) {
    yield refused('spec.tikv.dataSubDir', `is ${show(tikv?.dataSubDir)}`, 'give a relative path with no "..".');
  }
  const timeout = tikv?.evictLeaderTimeout;
  if (timeout === '' || (parseGoDuration(timeout ?? '') ?? 1) <= 0) {
    yield refused('spec.tikv.evictLeaderTimeout', `is ${show(timeout)}`, 'give a time above zero, such as "10m".');
  }
  const file = configFileOf(index, cluster, 'tiflash');
  if (file === undefined) return;
  for (const key of ['flash.flash_cluster.log', 'flash.proxy.log-file', 'logger.log', 'logger.errorlog']) {
    const value = isMisfit(file, key) ? undefined : setting(file, key);
    if (value === undefined || isOpen(value) || (typeof value === 'string' && value.split('/').length >= 3)) continue;
    yield refused(
      file.path,
      `sets ${key} to ${show(value)}`,
      'give a path inside a folder, such as "/data0/logs/a.log".',
    );
  }
}

function isCidr(text: string): boolean {
  const [, address = '', bits] = /^(.*)\/(\d+)$/.exec(text.trim()) ?? [];
  return isIP(address) !== 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
}

export const failsOperatorValidation = defineRule({
  id: 'fails-operator-validation',
  severity: 'error',
  summary: "A value passes the CRD, but not the operator's own validation.",
  cause: IGNORED_CAUSE,
  fix: 'correct the value as the finding says.',
  sources: IGNORED_SOURCES,
  kinds: [...MEMBER_KINDS, 'TidbMonitor'],
  *check(object, { index }) {
    if (object.kind !== 'TidbMonitor') yield* memberProblems(object);
    if (object.kind === 'TidbCluster') yield* clusterProblems(object, index);
    for (const { path, service } of servicesOf(object)) {
      for (const [i, range] of service.loadBalancerSourceRanges?.entries() ?? []) {
        if (isCidr(range) || isOpen(range)) continue;
        const rest = `is ${show(range)}, which is not a CIDR block, so the Service is never made or updated.`;
        yield at(`${path}.loadBalancerSourceRanges[${i}]`, rest, { fix: 'write it like "10.0.0.0/16".' });
      }
    }
  },
});
