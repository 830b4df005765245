import type { BackupSpec, CompactBackupSpec } from '../../api/tidb/backup';
import type { RestoreSpec } from '../../api/tidb/restore';
import { valueAt } from '../../core/objects';
import type { Cluster } from '../../model/cluster';
import { clusterAt } from '../cluster/family';
import type { ObjectOf } from '../../model/kinds';
import type { ObjectIndex } from '../object-index';
import { at } from '../report';
import type { Report } from '../rule';

/** The kinds for which the operator runs BR, Dumpling or Lightning. */
export const JOB_KINDS = ['Backup', 'BackupSchedule', 'CompactBackup', 'Restore'] as const;

export type JobOwner = ObjectOf<(typeof JOB_KINDS)[number]>;

/** A backup, restore or compaction, or the template of one. */
export type Job = { readonly path: string } & (
  | { readonly type: 'backup'; readonly spec: BackupSpec }
  | { readonly type: 'restore'; readonly spec: RestoreSpec }
  | { readonly type: 'compaction'; readonly spec: CompactBackupSpec }
);

export function jobsOf(object: JobOwner): Job[] {
  if (object.kind === 'Backup') return [{ type: 'backup', path: 'spec', spec: object.spec }];
  if (object.kind === 'Restore') return [{ type: 'restore', path: 'spec', spec: object.spec }];
  if (object.kind === 'CompactBackup') return [{ type: 'compaction', path: 'spec', spec: object.spec }];
  const { backupTemplate, logBackupTemplate: log, compactBackupTemplate: compact } = object.spec;
  const jobs: Job[] = [{ type: 'backup', path: 'spec.backupTemplate', spec: backupTemplate }];
  if (log) jobs.push({ type: 'backup', path: 'spec.logBackupTemplate', spec: log });
  if (compact) jobs.push({ type: 'compaction', path: 'spec.compactBackupTemplate', spec: compact });
  return jobs;
}

/** The cluster that BR works on, if it is in the set. */
export function targetOf(index: ObjectIndex, object: JobOwner, { spec: { br } }: Job): Cluster | undefined {
  return clusterAt(index, object, br && { name: br.cluster, namespace: br.clusterNamespace });
}

export function modeOf(job: Job): string {
  if (job.type === 'compaction') return job.type;
  return (job.type === 'backup' ? job.spec.backupMode : job.spec.restoreMode) ?? 'snapshot';
}

/** The further arguments of BR, or else of Dumpling. */
export function optionsOf(job: Job): readonly string[] {
  return (job.spec.br ?? (job.type === 'backup' ? job.spec.dumpling : undefined))?.options ?? [];
}

/** Whether the operator starts nothing for a job as things stand, so that a fault in it breaks nothing yet. */
export function isIdle(object: JobOwner, job: Job): boolean {
  if (object.kind !== 'BackupSchedule') return valueAt(object.status, ['phase']) === 'Complete';
  const { pause, logBackupTemplate, compactInterval } = object.spec;
  return Boolean(pause) || (job.type === 'compaction' && !(logBackupTemplate && compactInterval));
}

export const invalid = (path: string, what: string, fix: string): Report =>
  at(path, `${what}, so the job never runs.`, { fix });

export const softenedIf = (isUncertain: unknown, report: Report): Report =>
  isUncertain ? { ...report, severity: 'warning' } : report;

export const doubtful = (path: string, rest: string, fix: string): Report =>
  at(path, rest, { fix, severity: 'warning' });
