import { cronProblem, longestGap } from '../../core/cron';
import { parseGoDuration } from '../../core/duration';
import { show } from '../../core/errors';
import { compareVersions } from '../../core/version';
import { valueAt } from '../../core/objects';
import { isOpen } from '../general/placeholders';
import { at } from '../report';
import { defineRule } from '../rule';
import { operatorDocs, operatorIssue, operatorSource } from '../sources';
import { doubtful } from './jobs';
import { storesOf } from './stores';

const MANAGER = operatorSource('pkg/backup/backupschedule/backup_schedule_manager.go');

export const maxBackupsDeletesLogBackup = defineRule({
  id: 'max-backups-deletes-log-backup',
  severity: 'error',
  summary: 'A schedule with a log backup keeps a number of backups.',
  cause:
    'The log backup is counted, and is the oldest, so it is the first to be deleted. Each later sync fails to find ' +
    'it before it comes to the snapshots, so those stop too.',
  fix: 'replace maxBackups with maxReservedTime, such as "336h".',
  sources: [MANAGER, operatorIssue(6320)],
  kinds: ['BackupSchedule'],
  *check({ spec: { logBackupTemplate, maxBackups = 0, maxReservedTime } }) {
    if (!logBackupTemplate || maxBackups <= 0 || maxReservedTime !== undefined) return;
    yield at('spec.maxBackups', `is ${maxBackups}, so the log backup is deleted as the oldest, and all backups stop.`);
  },
});

/** A bound on `longestGap`, which is slow, for the usual daily and weekly schedules. */
function mostGap(schedule: string): number {
  const weekday = /^@(?:hourly|daily)$|^\S+ \S+ \* \* (\S+)$/.exec(schedule);
  return weekday ? ((weekday[1] ?? '*') === '*' ? 1 : 7) * 86_400 : Infinity;
}

export const retentionIneffective = defineRule({
  id: 'retention-ineffective',
  severity: 'error',
  summary: "A schedule's retention does not do what it seems to.",
  cause:
    'With no limit, backups pile up. With both limits, `maxBackups` is ignored. Without `cleanPolicy: Delete`, an ' +
    'expired Backup object goes but its files stay. The operator also deletes the last backup that there is. Those ' +
    'are warnings; a time that is not above zero is an error.',
  fix: 'set one limit, and cleanPolicy: Delete in backupTemplate.',
  sources: [MANAGER, operatorDocs('backup-restore-cr')],
  kinds: ['BackupSchedule'],
  *check({ spec: { maxBackups = 0, maxReservedTime: time, backupTemplate, logBackupTemplate, pause, schedule } }) {
    if (time === undefined && maxBackups <= 0) {
      if (pause) return;
      yield doubtful(
        'spec.maxReservedTime',
        'is not set, nor is maxBackups, so backups pile up for ever.',
        'set it, such as "336h".',
      );
      return;
    }
    const seconds = parseGoDuration(time ?? '') ?? NaN;
    if (time === '' || seconds <= 0) {
      const effect = time === '' ? 'turns cleanup off' : 'expires every backup at once';
      yield at('spec.maxReservedTime', `is ${show(time)}, which ${effect}.`, { fix: 'give a time such as "336h".' });
    }
    // With a log, the operator keeps one snapshot from before the period.
    if (seconds > 0 && !logBackupTemplate) {
      const is = `is ${show(time)}`;
      if (pause) {
        const rest = `${is}, and expiry goes on while the schedule is paused, until no backup is left.`;
        yield doubtful('spec.maxReservedTime', rest, 'remove it for as long as the pause lasts.');
      } else if (seconds < mostGap(schedule) && seconds < (longestGap(schedule) ?? 0)) {
        const rest = `${is}, so a backup expires before the next one is taken.`;
        yield doubtful('spec.maxReservedTime', rest, 'keep backups for at least two runs of the schedule.');
      }
    } else if (time === undefined && maxBackups === 1 && !logBackupTemplate) {
      yield doubtful(
        'spec.maxBackups',
        'is 1, so the only good backup goes as the next one starts.',
        'keep at least 2.',
      );
    }
    if (time !== undefined && maxBackups > 0) {
      yield doubtful('spec.maxBackups', `is ${maxBackups}, but is ignored beside maxReservedTime.`, 'remove it.');
    }
    const { cleanPolicy = 'Retain' } = backupTemplate;
    if (cleanPolicy !== 'Delete') {
      const fix = 'set it to Delete. If a lifecycle rule of the bucket deletes the files, acknowledge this.';
      yield doubtful(
        'spec.backupTemplate.cleanPolicy',
        `is ${show(cleanPolicy)}, so the files of expired backups stay.`,
        fix,
      );
    }
  },
});

export const scheduleNeverFires = defineRule({
  id: 'schedule-never-fires',
  severity: 'error',
  summary: "A BackupSchedule's `schedule` is not one that the operator can read, or names a date that never comes.",
  cause: 'The object is accepted, and no snapshot is ever taken. There are no seconds, time zones, `L`, `W` or `#`.',
  fix: 'write five fields, such as "0 2 * * *", or a descriptor such as "@daily".',
  sources: [MANAGER, 'https://github.com/robfig/cron/blob/v1.2.0/parser.go'],
  kinds: ['BackupSchedule'],
  *check({ spec: { schedule } }) {
    const problem = isOpen(schedule) ? undefined : cronProblem(schedule);
    if (problem) yield at('spec.schedule', `is ${show(schedule)}, which never fires: ${problem}.`);
  },
});

export const logBackupMisconfigured = defineRule({
  id: 'log-backup-misconfigured',
  severity: 'error',
  summary: "A schedule's log backup or compaction would not run.",
  cause:
    'The operator copies each template as it is, so one without `backupMode: log` takes a single snapshot. ' +
    'Compaction needs a log backup and an interval, and operator v1.6.2 can panic on a scheduled log backup; those ' +
    'are warnings.',
  fix: 'set backupMode: log in logBackupTemplate, and only there.',
  sources: [MANAGER, operatorDocs('releases/release-1.6.3')],
  kinds: ['BackupSchedule'],
  *check({ spec }, { facts }) {
    const log = spec.logBackupTemplate;
    if (log && log.backupMode !== 'log') {
      yield at('spec.logBackupTemplate.backupMode', 'is not "log", so there is no log to restore from.');
    }
    if (spec.backupTemplate.backupMode === 'log') {
      yield at('spec.backupTemplate.backupMode', 'is "log", so the schedule takes no snapshots.');
    }
    if (spec.compactBackupTemplate && !(log && spec.compactInterval)) {
      const fix = 'set logBackupTemplate and compactInterval, or remove it.';
      yield at('spec.compactBackupTemplate', 'is set, but no compaction ever runs.', { severity: 'warning', fix });
    }
    const [compact, [store]] = [spec.compactBackupTemplate, storesOf(log)];
    const folder = (template: unknown) =>
      ['bucket', 'container', 'prefix']
        .flatMap((name) => String(valueAt(template, [store ?? '', name]) ?? '').match(/[^/]+/g) ?? [])
        .join('/');
    const [own, logs] = [compact, log].map(folder);
    if (store && storesOf(compact).length > 0 && own !== logs && ![own, logs].some(isOpen)) {
      const fix = 'give it the store and prefix of logBackupTemplate.';
      yield doubtful('spec.compactBackupTemplate', "names another folder than the log's, so it finds nothing.", fix);
    }
    if (log && compareVersions(facts.operatorVersion, 'v1.6.2') === 0) {
      const fix = 'upgrade the operator to v1.6.3 or later.';
      yield at('spec.logBackupTemplate', 'is set, on which operator v1.6.2 can panic.', { severity: 'warning', fix });
    }
  },
});
