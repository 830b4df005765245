import { show } from '../../core/errors';
import { imageTag } from '../../core/image';
import { parseTso } from '../../core/tso';
import { isBelow, parseVersion } from '../../core/version';
import { type Cluster, tikvVersionOf } from '../../model/cluster';
import { TIMESTAMP } from '../general/parsed-text';
import { isOpen } from '../general/placeholders';
import { at } from '../report';
import { defineRule, type Report } from '../rule';
import { operatorDocs, operatorSource } from '../sources';
import { argumentProblems } from './arguments';
import {
  doubtful,
  invalid,
  isIdle,
  type Job,
  JOB_KINDS,
  jobsOf,
  modeOf,
  optionsOf,
  softenedIf,
  targetOf,
} from './jobs';
import { storeProblems, storesOf } from './stores';

/** Without `br`, the operator runs Dumpling or Lightning, which go through SQL. */
function* logicalProblems(job: Job): Iterable<Report> {
  const { path } = job;
  if (job.type === 'compaction' || modeOf(job) !== 'snapshot') {
    yield invalid(`${path}.br`, 'is not set', 'name the cluster in br.cluster.');
    return;
  }
  const [field, login] = job.type === 'backup' ? ['from', job.spec.from] : ['to', job.spec.to];
  if (!login?.host || !login.secretName) {
    const fix = `name the cluster in br.cluster to use BR, or give ${field}.host and ${field}.secretName.`;
    yield invalid(`${path}.${login ? field : 'br'}`, login ? 'is incomplete' : `is not set, nor is ${field}`, fix);
  } else if (!job.spec.storageSize && path === 'spec') {
    // A schedule fills in a size.
    yield invalid('spec.storageSize', 'is not set', 'give the size of the scratch volume.');
  }
}

function* order(path: string, start: string | undefined, end: string | undefined): Iterable<Report> {
  const [from, to] = [parseTso(start), parseTso(end)];
  if (from && to && to < from) yield invalid(path, `is ${show(end)}, which is before the start`, 'give a later time.');
}

function* brProblems(job: Job, cluster: Cluster | undefined): Iterable<Report> {
  const { path, spec } = job;
  if (!spec.br?.cluster) yield invalid(`${path}.br.cluster`, 'is empty', 'name the TidbCluster.');
  if (job.type === 'compaction') {
    // A schedule fills in the times.
    for (const field of path === 'spec' ? (['startTs', 'endTs'] as const) : []) {
      if (!job.spec[field]) yield invalid(`spec.${field}`, 'is not set', 'give a TSO or a time.');
    }
    if (path === 'spec') yield* order('spec.endTs', job.spec.startTs, job.spec.endTs);
    // A schedule drops a zero, for which the default then applies.
    if ((job.spec.concurrency ?? 1) < (path === 'spec' ? 1 : 0)) {
      yield invalid(`${path}.concurrency`, 'is below 1', 'remove it.');
    }
    const version = tikvVersionOf(cluster);
    if (!job.spec.tikvImage && isBelow(version, 'v8.5.5')) {
      const report = invalid(
        `${path}.br.cluster`,
        'has a TiKV before v8.5.5, which cannot compact a log',
        'upgrade first.',
      );
      // Some hotfix builds of v8.5.4 can.
      yield softenedIf(parseVersion(version)?.suffix, report);
    }
    return;
  }
  const { backupType = 'full' } = job.spec;
  if (backupType === 'raw' || backupType === 'tiflash-replica') {
    yield invalid(`${path}.backupType`, `is ${show(backupType)}, which BR is not run with`, 'use full, db or table.');
  }
  const mode = modeOf(job);
  if (backupType === 'db' || backupType === 'table') {
    // A log and its replay have a command of their own, which takes a filter but no database.
    const hasOwnCommand = mode === 'log' || mode === 'pitr';
    const fix = 'remove backupType, and choose the tables with tableFilter alone.';
    if (hasOwnCommand !== Boolean(job.spec.tableFilter?.length)) {
      const other = hasOwnCommand ? `the mode ${mode}` : 'a tableFilter';
      yield invalid(`${path}.backupType`, `is ${show(backupType)}, which BR does not take with ${other}`, fix);
    } else {
      for (const field of new Set(['db', backupType] as const)) {
        if (!spec.br?.[field])
          yield invalid(`${path}.br.${field}`, `is not set for the type ${backupType}`, `set it, or ${fix}`);
      }
    }
  }
  const modePath = `${path}.${job.type}Mode`;
  if (mode === 'volume-snapshot' && cluster && !cluster.spec.acrossK8s) {
    yield invalid(modePath, 'is "volume-snapshot", which needs a cluster with acrossK8s', 'use the snapshot mode.');
  }
  if (job.type === 'backup' && mode === 'log') {
    if (isBelow(tikvVersionOf(cluster), 'v6.1.0'))
      yield invalid(modePath, 'is "log", which needs TiKV 6.1', 'upgrade first.');
    for (const field of ['commitTs', 'logTruncateUntil'] as const) {
      const value = job.spec[field];
      if (!value || TIMESTAMP.test(value) || isOpen(value)) continue;
      yield invalid(`${path}.${field}`, `is ${show(value)}`, 'give a TSO, or a time such as "2025-01-31T08:00:00Z".');
    }
  }
  const moment = job.type === 'backup' && mode === 'snapshot' && job.spec.commitTs;
  if (moment && /^[a-z]/i.test(moment) && !isOpen(moment)) {
    yield invalid(`${path}.commitTs`, `is ${show(moment)}`, 'give a TSO or a time.');
  } else if (moment && path === 'spec.backupTemplate') {
    const rest = 'makes every snapshot of one moment, and they fail once garbage collection passes it.';
    yield doubtful(`${path}.commitTs`, rest, 'remove it.');
  }
  if (job.type === 'restore' && mode === 'pitr') {
    yield* order('spec.pitrRestoredTs', job.spec.logRestoreStartTs, job.spec.pitrRestoredTs);
    const { pitrFullBackupStorageProvider: snapshot, logRestoreStartTs } = job.spec;
    if (storesOf(snapshot).length > 0 === Boolean(logRestoreStartTs)) {
      const what = logRestoreStartTs ? 'is set beside logRestoreStartTs' : 'is not set, nor is logRestoreStartTs';
      yield invalid(`${path}.pitrFullBackupStorageProvider`, what, 'give exactly one of the two.');
    }
  }
}

/** The volumes that the operator may give a job's pod. */
const OWN_VOLUME = /-(bin|tls)$|^(backup|restore|kube-api-access)$/;

function* jobProblems(job: Job, cluster: Cluster | undefined): Iterable<Report> {
  const { br, toolImage, additionalVolumes = [], additionalVolumeMounts, local } = job.spec;
  const version = br && ((toolImage && imageTag(toolImage)) || tikvVersionOf(cluster));
  const problems = [...(br ? brProblems(job, cluster) : logicalProblems(job))];
  // Without its tool, there is no telling what a job needs of its store.
  if (br || problems[0]?.path !== `${job.path}.br` || storesOf(job.spec).length === 0) {
    yield* storeProblems(job, version);
  }
  yield* problems;
  yield* argumentProblems(job, version);
  for (const [i, { name }] of additionalVolumeMounts?.entries() ?? []) {
    const names = [local?.volume, ...additionalVolumes].map((volume) => volume?.name);
    if (names.includes(name) || [name, ...names].some(isOpen) || OWN_VOLUME.test(name)) continue;
    const fix = 'add it to additionalVolumes.';
    yield invalid(`${job.path}.additionalVolumeMounts[${i}].name`, 'names no volume of the pod', fix);
  }
}

export const backupInvalid = defineRule({
  id: 'backup-invalid',
  severity: 'error',
  summary: 'A backup, restore or compaction has a store, an argument or a gap that the operator or its tool refuses.',
  cause:
    'The API server accepts it, and then it is marked Invalid, gets no Job, or fails. A schedule goes on making such ' +
    'backups. The `br` and storage fields at the top of a schedule are never read: each template needs its own. It is ' +
    'a warning where the failure is only likely, and for a job that is paused or complete.',
  fix: 'complete the spec as the finding says.',
  sources: [
    operatorSource('pkg/backup/util/util.go'),
    operatorSource('cmd/backup-manager/app/util/util.go'),
    'https://github.com/pingcap/tidb/blob/v8.5.5/br/pkg/task/common.go',
    operatorSource('pkg/backup/backupschedule/backup_schedule_manager.go'),
  ],
  kinds: JOB_KINDS,
  *check(object, { index }) {
    for (const job of jobsOf(object)) {
      for (const report of jobProblems(job, targetOf(index, object, job))) {
        yield softenedIf(isIdle(object, job), report);
      }
    }
  },
});

export const tableFilterMatchesNothing = defineRule({
  id: 'table-filter-matches-nothing',
  severity: 'error',
  summary: 'A `tableFilter` has only exclusions.',
  cause: 'A table that no pattern includes is left out, so the job succeeds and holds no table.',
  fix: 'put "*.*" before the exclusions. For a point-in-time restore, also add "!mysql.*" and "!sys.*".',
  sources: [operatorDocs('backup-restore-cr')],
  kinds: JOB_KINDS,
  *check(object) {
    for (const job of jobsOf(object)) {
      if (job.type === 'compaction') continue;
      const older = job.type === 'backup' && !job.spec.tableFilter?.length;
      const filter = older ? job.spec.dumpling?.tableFilter : job.spec.tableFilter;
      if (!filter?.length || !filter.every((pattern) => pattern.trimStart().startsWith('!'))) continue;
      // The operator passes the options too, and a filter among them adds to the list.
      if (optionsOf(job).some((option) => /^(-f|--filter)/.test(option))) continue;
      // BR refuses to replay a log with a filter that takes in the system databases.
      const own = modeOf(job) === 'pitr' ? { fix: 'put "*.*", "!mysql.*" and "!sys.*" before the exclusions.' } : {};
      yield at(
        `${job.path}${older ? '.dumpling' : ''}.tableFilter`,
        'only excludes, so it matches no table at all.',
        own,
      );
    }
  },
});

export const toolImageMismatch = defineRule({
  id: 'tool-image-mismatch',
  severity: 'error',
  summary: "A job's image is of another tool, or BR's is not of the cluster's release.",
  cause:
    'BR refuses a cluster of a newer major release; any other difference in the major release is a warning. The ' +
    "operator adds TiKV's version to an image with no tag, but takes a registry's port for one, and `latest` runs.",
  fix: "remove toolImage, or leave its tag off, so that it follows TiKV's version.",
  sources: [operatorSource('pkg/backup/backup/backup_manager.go'), 'https://github.com/pingcap/tidb/issues/42460'],
  kinds: JOB_KINDS,
  *check(object, { index }) {
    for (const job of jobsOf(object)) {
      const { br, toolImage: image } = job.spec;
      if (!image || isOpen(image)) continue;
      const [path, tag] = [`${job.path}.toolImage`, imageTag(image)];
      const needed = br ? 'br' : job.type === 'backup' ? 'dumpling' : 'tidb-lightning';
      const held = /(?:^|\/)pingcap\/(br|dumpling|tidb-lightning|tidb|tikv)(?:[:@]|$)/.exec(image)?.[1] ?? needed;
      // Some images of Lightning have BR in them too.
      if (held !== needed && !(br && held === 'tidb-lightning')) {
        const fix = `use pingcap/${needed}${held === 'br' ? ', or set br' : ''}.`;
        yield at(path, `is ${show(image)}, but the job runs ${needed}.`, { fix, severity: 'warning' });
        continue;
      }
      if (!br || image.includes('@')) continue;
      if (tag === undefined && image.includes(':')) {
        const fix = "add the cluster's version as its tag.";
        yield at(path, `is ${show(image)}, whose port the operator takes for a tag, so it adds no version.`, { fix });
      }
      const version = tikvVersionOf(targetOf(index, object, job));
      const [tool, tikv] = [parseVersion(tag)?.major, parseVersion(version)?.major];
      if (tool === undefined || tikv === undefined || tool === tikv) continue;
      const severity = tool < tikv && br.checkRequirements !== false ? 'error' : 'warning';
      yield at(path, `is ${show(image)}, but the cluster runs ${version}, another major release.`, { severity });
    }
  },
});
