import { makeToken } from '../../../lib/core/tokens';
import type { RuleCases } from '../support/cases';
import { backup, BR, cluster, compaction, restore, S3, schedule } from '../support/fixtures';

const LOG = { logBackupTemplate: { backupMode: 'log', br: BR, s3: S3 } };
const MOUNT = { name: 'nfs', mountPath: '/nfs' };
const LOCAL = {
  s3: undefined,
  local: { volume: { name: 'nfs', nfs: { server: 'nas', path: '/' } }, volumeMount: MOUNT },
};
const LOGIN = { host: 'orders-tidb', secretName: 'login' };
const byCount = (spec = {}) => schedule({ maxReservedTime: undefined, maxBackups: 3, ...spec });
const replay = (tableFilter, version = 'v8.5.5') => [
  cluster({ version }),
  restore({ restoreMode: 'pitr', tableFilter }),
];
const sound = { 'sound objects': { objects: [cluster(), backup(), restore(), compaction(), schedule(LOG)] } };

export default {
  'backup-invalid': {
    fails: {
      'neither BR nor a login': { objects: backup({ br: undefined }), path: 'spec.br' },
      'a dump with no scratch volume': { objects: backup({ br: undefined, from: LOGIN }), path: 'spec.storageSize' },
      'no store': { objects: compaction({ s3: undefined }), path: 'spec.s3' },
      'a table with no names': { objects: backup({ backupType: 'table' }), path: ['spec.br.db', 'spec.br.table'] },
      'a raw backup': { objects: backup({ backupType: 'raw' }), path: 'spec.backupType' },
      "each of a schedule's templates": {
        objects: schedule({
          backupTemplate: { s3: { bucket: undefined } },
          logBackupTemplate: { ...LOG.logBackupTemplate, s3: { ...S3, endpoint: 'minio:9000' } },
          compactInterval: '1h',
          compactBackupTemplate: { br: { cluster: '' }, gcs: { projectId: '', bucket: 'a' } },
        }),
        path: [
          'backupTemplate.s3.bucket',
          'logBackupTemplate.s3.endpoint',
          'compactBackupTemplate.br.cluster',
          'compactBackupTemplate.gcs.projectId',
        ].map((path) => `spec.${path}`),
      },
      'a mount of another volume': {
        objects: backup({ ...LOCAL, local: { ...LOCAL.local, volume: { name: 'other' } } }),
        path: 'spec.local.volumeMount.name',
      },
      'volume snapshots in one Kubernetes': {
        objects: [cluster(), restore({ restoreMode: 'volume-snapshot' })],
        path: 'spec.restoreMode',
      },
      'a date with no time': { objects: backup({ backupMode: 'log', commitTs: '2025-01-31' }), path: 'spec.commitTs' },
      'a point in time with no start': {
        objects: restore({ restoreMode: 'pitr' }),
        path: 'spec.pitrFullBackupStorageProvider',
      },
      'a point in time with two starts': {
        objects: restore({ restoreMode: 'pitr', logRestoreStartTs: '1', pitrFullBackupStorageProvider: { s3: S3 } }),
        path: 'spec.pitrFullBackupStorageProvider',
      },
    },
    passes: {
      ...sound,
      'a scheduled dump': { objects: schedule({ backupTemplate: { br: undefined, from: LOGIN } }) },
      'a token for an endpoint': { objects: backup({ s3: { endpoint: makeToken(1) } }) },
      'a point in time': { objects: restore({ restoreMode: 'pitr', pitrFullBackupStorageProvider: { s3: S3 } }) },
    },
  },
  'table-filter-matches-nothing': {
    fails: {
      'an exclusion alone': {
        objects: schedule({ backupTemplate: { tableFilter: ['!mysql.*'] } }),
        path: 'spec.backupTemplate.tableFilter',
      },
      'an exclusion alone, to a point in time': { objects: replay(['!a.b']), path: 'spec.tableFilter', says: /"!sys/ },
    },
    passes: {
      'all but one': { objects: restore({ tableFilter: ['*.*', '!mysql.*'] }) },
      'an inclusion among the options': {
        objects: restore({ tableFilter: ['!a.b'], br: { options: ['--filter=c.*'] } }),
      },
    },
  },
  'replay-filter-has-system-database': {
    fails: {
      'all but one table': { objects: replay(['*.*', '!a.b']), path: 'spec.tableFilter', says: /mysql and sys/ },
      'a table of any database': { objects: replay(['*.orders']), path: 'spec.tableFilter' },
      'an exclusion that comes too early': { objects: replay(['!sys.*', 'S[x-z]?.*']), path: 'spec.tableFilter' },
      'an exclusion of one table': { objects: replay(['`mysql`.*', '!mysql.user']), path: 'spec.tableFilter' },
      'a cluster that is not known': {
        objects: replay(['*.*']).slice(1),
        path: 'spec.tableFilter',
        severity: 'warning',
      },
    },
    passes: {
      'both excluded': { objects: replay(['*.*', '!MySQL.*', '!sys.*']) },
      "the application's databases": { objects: replay(['shop.*', 'system*.*', '[!ms]*.*', '"my.sql".*', 'my\\*.*']) },
      'a regular expression, which is not read': { objects: replay(['*.*', '!/^(mysql|sys)$/.*']) },
      'an older BR': { objects: replay(['*.*'], 'v8.5.4') },
      'a snapshot alone': { objects: [cluster({ version: 'v8.5.5' }), restore({ tableFilter: ['*.*'] })] },
    },
  },
  'tool-image-mismatch': {
    fails: {
      'an older BR': { objects: [cluster(), backup({ toolImage: 'pingcap/br:v7.5.0' })], path: 'spec.toolImage' },
      'a newer BR': {
        objects: [cluster(), backup({ toolImage: 'pingcap/br:v9.0.0' })],
        path: 'spec.toolImage',
        severity: 'warning',
      },
      'a port and no tag': { objects: restore({ toolImage: 'example.com:5000/br' }), path: 'spec.toolImage' },
    },
    passes: {
      'no tag, or the same major': {
        objects: [cluster(), backup({ toolImage: 'mine/br' }), restore({ toolImage: 'a:5000/br:v8.1.0' })],
      },
    },
  },
  'schedule-never-fires': {
    fails: Object.fromEntries(
      ['0 0 2 * * *', 'CRON_TZ=UTC 0 2 * * *', '0 2 L * *', '0 2 * * 7', '@every 1d', '0 0 30 2 *'].map((text) => [
        text,
        { objects: schedule({ schedule: text }), path: 'spec.schedule' },
      ]),
    ),
    passes: Object.fromEntries(
      ['0 2 ? * MON', '@every 12h', makeToken(1), '${CRON}'].map((text) => [
        text,
        { objects: schedule({ schedule: text }) },
      ]),
    ),
  },
  'max-backups-deletes-log-backup': {
    fails: { 'a count with a log': { objects: byCount(LOG), path: 'spec.maxBackups' } },
    passes: {
      'a count alone': { objects: byCount() },
      'a count that a time overrides': { objects: schedule({ ...LOG, maxBackups: 3 }) },
    },
  },
  'retention-ineffective': {
    fails: {
      'no time at all': { objects: schedule({ maxReservedTime: '0s' }), path: 'spec.maxReservedTime' },
      'no limit': { objects: byCount({ maxBackups: 0 }), path: 'spec.maxReservedTime', severity: 'warning' },
      'both limits': { objects: schedule({ maxBackups: 3 }), path: 'spec.maxBackups', severity: 'warning' },
      'files that stay': {
        objects: byCount({ backupTemplate: { cleanPolicy: undefined } }),
        path: 'spec.backupTemplate.cleanPolicy',
        severity: 'warning',
      },
    },
    passes: sound,
  },
  'log-backup-misconfigured': {
    fails: {
      'no mode': {
        objects: schedule({ logBackupTemplate: { br: BR, s3: S3 } }),
        path: 'spec.logBackupTemplate.backupMode',
      },
      'a log for snapshots': {
        objects: schedule({ backupTemplate: { backupMode: 'log' } }),
        path: 'spec.backupTemplate.backupMode',
      },
      'no interval': {
        objects: schedule({ ...LOG, compactBackupTemplate: { br: BR, s3: S3 } }),
        path: 'spec.compactBackupTemplate',
        severity: 'warning',
      },
      'operator v1.6.2': {
        objects: schedule(LOG),
        facts: { operatorVersion: 'v1.6.2' },
        path: 'spec.logBackupTemplate',
        severity: 'warning',
      },
    },
    passes: sound,
  },
  'backup-account-missing': {
    fails: {
      'the default account': {
        objects: schedule(LOG),
        path: 'spec.backupTemplate.serviceAccount',
      },
    },
    passes: {
      "the user's own": { objects: restore({ serviceAccount: 'mine' }) },
    },
  },
  'backup-volume-not-shared': {
    fails: { 'no mount on TiKV': { objects: [cluster(), backup(LOCAL)], path: 'spec.local.volumeMount.mountPath' } },
    passes: {
      'the same mount': { objects: [cluster({ tikv: { additionalVolumeMounts: [MOUNT] } }), backup(LOCAL)] },
      'a placeholder for the path': {
        objects: [cluster({ tikv: { additionalVolumeMounts: [{ ...MOUNT, mountPath: '${DIR}' }] } }), backup(LOCAL)],
      },
      'an unseen cluster': { objects: backup(LOCAL) },
    },
  },
  'bucket-region-missing': {
    fails: {
      'a backup': { objects: backup({ s3: { region: undefined } }), path: 'spec.s3.region' },
      'a restore': { objects: restore({ s3: { region: undefined } }), path: 'spec.s3.region' },
    },
    passes: {
      ...sound,
      'a compatible store': { objects: backup({ s3: { region: undefined, endpoint: 'http://minio:9000' } }) },
      'a compaction, which only BR reads for': { objects: compaction({ s3: { region: undefined } }) },
    },
  },
  'tikv-lacks-storage-access': {
    fails: {
      'no account on TiKV': {
        objects: [cluster(), backup({ br: { sendCredToTikv: false } })],
        path: 'spec.br.sendCredToTikv',
      },
    },
    passes: {
      ...sound,
      'an account': {
        objects: [cluster({ tikv: { serviceAccount: 'tikv' } }), backup({ br: { sendCredToTikv: false } })],
      },
    },
  },
} satisfies RuleCases;
