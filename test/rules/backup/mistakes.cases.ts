import { makeToken } from '../../../lib/core/tokens';
import type { RuleCases } from '../support/cases';
import { backup, BR, cluster, compaction, object, restore, S3, schedule, secret } from '../support/fixtures';
import { twins } from '../support/twins';

const W = 'warning';
const LOGIN = { host: 'orders-tidb', secretName: 'login' };
const LOG = { backupMode: 'log' };
const PITR = { restoreMode: 'pitr', s3: { prefix: 'log' }, pitrFullBackupStorageProvider: { s3: S3 } };
const GCS = { projectId: 'p', bucket: 'vault' };
const KEY = ['--crypter.method=aes128-ctr', `--crypter.key=${'a'.repeat(32)}`];
const [EARLY, LATE] = ['2025-01-01T00:00:00Z', '2025-02-01T00:00:00Z'];
const OSS = 'https://oss-cn-beijing.aliyuncs.com';
const FIPS = { provider: 'aws', endpoint: 'https://s3-fips.us-west-2.amazonaws.com' };
const RBAC = 'rbac.authorization.k8s.io/v1';

const dump = (spec = {}, metadata = {}) =>
  backup({ br: undefined, from: LOGIN, storageSize: '9Gi', ...spec }, metadata);
const load = (path) => restore({ br: undefined, to: LOGIN, storageSize: '9Gi', s3: { path } });
const s3 = (fields) => backup({ s3: fields });
const azure = (azblob) => backup({ s3: undefined, azblob: { container: 'c', ...azblob } });
const local = (source) =>
  backup({ s3: undefined, local: { volume: { name: 'v', ...source }, volumeMount: { name: 'v', mountPath: '/v' } } });
const flags = (...options) => backup({ br: { options } });
const restoreFlags = (...options) => restore({ br: { options } });
const filter = (...tableFilter) => backup({ tableFilter });
const at = (version, ...objects) => [cluster({ version }), ...objects];
const compacting = (prefix, more = {}) =>
  schedule({
    logBackupTemplate: { ...LOG, br: BR, s3: { ...S3, prefix: 'log' } },
    compactInterval: '1h',
    compactBackupTemplate: { br: BR, s3: { ...S3, prefix }, ...more },
  });
const mounting = (name, additionalVolumes = []) =>
  backup({ additionalVolumeMounts: [{ name, mountPath: '/m' }], additionalVolumes });
const account = (name, metadata = {}) => object('v1', 'ServiceAccount', name, {}, metadata);
const granted = (resources) => [
  account('tidb-backup-manager'),
  object(RBAC, 'Role', 'br', { rules: [{ apiGroups: ['pingcap.com'], resources, verbs: ['get', 'update'] }] }),
  object(RBAC, 'RoleBinding', 'br', {
    roleRef: { kind: 'Role', name: 'br' },
    subjects: [{ kind: 'ServiceAccount', name: 'tidb-backup-manager' }],
  }),
];
const copying = (spec) => [cluster(), cluster(spec, { name: 'copy' }), backup(), restore({ br: { cluster: 'copy' } })];
const JOINS = { cluster: { name: 'main' } };
const OPS = { namespace: 'ops' };

export default {
  'backup-invalid': twins(
    [
      [
        'Azure with no Secret',
        azure({ storageAccount: 'a' }),
        azure({ storageAccount: 'a', sasToken: 't' }),
        'azblob.secretName',
        'panic',
      ],
      [
        'Azure with no container',
        azure({ secretName: 's', container: '' }),
        azure({ secretName: 's' }),
        'azblob.container',
        'name the',
      ],
      [
        'Ceph over TLS',
        s3({ provider: 'ceph', endpoint: 'https://c' }),
        s3({ provider: 'ceph', endpoint: 'http://c' }),
        's3.provider',
        'only http',
      ],
      [
        'MinIO with no endpoint',
        s3({ provider: 'minio' }),
        s3({ provider: 'minio', endpoint: 'http://m' }),
        's3.endpoint',
        'Amazon',
        W,
      ],
      [
        'a store on localhost',
        s3({ endpoint: 'http://localhost:9000' }),
        s3({ endpoint: 'http://localhost.shop' }),
        's3.endpoint',
        'own pod',
        W,
      ],
      [
        'a last slash for an old BR',
        at('v5.3.0', s3({ endpoint: 'http://m/' })),
        at('v5.4.0', s3({ endpoint: 'http://m/' })),
        's3.endpoint',
        'slash',
        W,
      ],
      ['OSS by path', s3({ endpoint: OSS }), s3({ endpoint: OSS, provider: 'alibaba' }), 's3.provider', 'alibaba', W],
      ['FIPS by path', s3(FIPS), s3({ ...FIPS, forcePathStyle: false }), 's3.forcePathStyle', 'FIPS', W],
      ['a query in the prefix', s3({ prefix: 'a?region=x' }), s3({ prefix: 'a/b' }), 's3.prefix', 'URL', W],
      [
        'an archive class',
        s3({ storageClass: 'GLACIER' }),
        s3({ storageClass: 'GLACIER_IR' }),
        's3.storageClass',
        'archive',
        W,
      ],
      [
        'an emptyDir',
        local({ emptyDir: {} }),
        local({ nfs: { server: 'n', path: '/' } }),
        'local.volume',
        'emptyDir',
        W,
      ],
      ['a dump to Azure', dump({ s3: undefined, azblob: { container: 'c' } }), dump(), 'azblob', 'only s3 or gcs'],
      [
        'a dump with no bucket',
        dump({ s3: { bucket: undefined } }),
        dump({ s3: { endpoint: 'minio:9000' } }),
        's3.bucket',
        'name the',
      ],
      ['a load of a folder', load('s3://vault/orders'), load('s3://vault/orders/a.tgz'), 's3.path', '.tgz'],
      ['a filter with no table', filter('shop'), filter('shop.*'), 'tableFilter[0]', 'DATABASE.TABLE'],
      ['a filter with a dash', filter('a.b', 'my-shop.*'), filter('a.b', '`my-shop`.*'), 'tableFilter[1]', 'backticks'],
      ['two filters in one', filter('a.*,b.*'), dump({ tableFilter: ['a.*,b.*'] }), 'tableFilter[0]', 'one DATABASE'],
      [
        'a filter on one database',
        backup({ backupType: 'db', br: { db: 'a' }, tableFilter: ['a.b'] }),
        backup({ backupType: 'db', br: { db: 'a' } }),
        'backupType',
        'a tableFilter',
      ],
      [
        'a log of one database',
        backup({ ...LOG, backupType: 'db', br: { db: 'a' } }),
        backup(LOG),
        'backupType',
        'mode log',
      ],
      [
        'a log from some time ago',
        backup({ ...LOG, br: { timeAgo: '1m' } }),
        backup({ br: { timeAgo: '1m' } }),
        'br.timeAgo',
        'commitTs',
      ],
      [
        'a concurrent log',
        backup({ ...LOG, br: { concurrency: 4 } }),
        at('v6.5.0', backup({ ...LOG, br: { concurrency: 4 } })),
        'br.concurrency',
        'refuses',
        W,
      ],
      [
        'a log level',
        backup({ br: { logLevel: 'trace' } }),
        backup({ br: { logLevel: 'DEBUG' } }),
        'br.logLevel',
        'debug, info',
      ],
      ['a rate with a unit', flags('--ratelimit=8M'), flags('--ratelimit=0o10'), 'br.options[0]', 'no unit'],
      ['a compression', flags('--compression', 'gzip'), flags('--compression', 'lz4'), 'br.options[0]', 'zstd'],
      [
        'quotes that no shell removes',
        flags('--lastbackupts="1"'),
        flags('--lastbackupts=1'),
        'br.options[0]',
        'quotes',
      ],
      ["a restore's flag", flags('--with-sys-table'), restoreFlags('--with-sys-table'), 'br.options[0]', 'br restore'],
      [
        'a switch apart from its value',
        flags('--checksum', 'false'),
        flags('--checksum=false'),
        'br.options[0]',
        '--checksum=false',
      ],
      [
        'a misspelt flag',
        flags('--rate-limit=9'),
        flags('--ratelimit=9', '--checksum-concurrency=2'),
        'br.options[0]',
        '--ratelimit',
        W,
      ],
      ['a second store', flags('--storage=s3://a'), restoreFlags('--storage=s3://a'), 'br.options[0]', 'moves', W],
      ['a short key', restoreFlags(KEY[0], '--crypter.key=abc'), restoreFlags(...KEY), 'br.options', '32 hex'],
      ['no key', restoreFlags(KEY[0]), restoreFlags(KEY[0], '--crypter.key-file=/k'), 'br.options', 'key-file'],
      ['an encrypted snapshot', flags(...KEY), flags('--crypter.method=plaintext'), 'br.options', 'marked Failed', W],
      [
        'an encrypted replay',
        at('v8.1.2', restore({ ...PITR, br: { options: KEY } })),
        at('v8.5.5', restore({ ...PITR, br: { options: KEY } })),
        'br.options',
        'v8.4',
        W,
      ],
      [
        "MySQL's lock",
        dump({ dumpling: { options: ['--consistency=flush'] } }),
        dump({ dumpling: { options: ['--consistency=snapshot'] } }),
        'dumpling.options[0]',
        'snapshot',
      ],
      [
        'a moment in words',
        backup({ commitTs: 'now' }),
        backup({ commitTs: '2025-01-31 08:00:00' }),
        'commitTs',
        'TSO',
      ],
      [
        'one moment for ever',
        schedule({ backupTemplate: { commitTs: EARLY } }),
        schedule(),
        'backupTemplate.commitTs',
        'garbage',
        W,
      ],
      [
        'a replay backwards',
        restore({ restoreMode: 'pitr', logRestoreStartTs: LATE, pitrRestoredTs: EARLY }),
        restore({ restoreMode: 'pitr', logRestoreStartTs: EARLY, pitrRestoredTs: LATE }),
        'pitrRestoredTs',
        'before the start',
      ],
      ['a compaction with no end', compaction({ endTs: undefined }), compacting('log'), 'endTs', 'not set'],
      [
        'a compaction backwards',
        compaction({ startTs: LATE, endTs: EARLY }),
        compaction({ startTs: EARLY, endTs: LATE }),
        'endTs',
        'before the start',
      ],
      [
        'a compaction by nobody',
        compaction({ concurrency: 0 }),
        compaction({ concurrency: 1 }),
        'concurrency',
        'below 1',
      ],
      ['a compaction by an old TiKV', at('v8.5.4', compaction()), at('v8.5.5', compaction()), 'br.cluster', 'v8.5.5'],
      [
        "a schedule's compaction by less than nobody",
        compacting('log', { concurrency: -1 }),
        compacting('log', { concurrency: 0 }),
        'compactBackupTemplate.concurrency',
        'below 1',
      ],
      [
        'a compaction by a hotfix',
        at('v8.5.4-20251208-96af5c6', compaction()),
        compaction(),
        'br.cluster',
        'v8.5.5',
        W,
      ],
      [
        'Azure with keys in variables, as operator v1.6.0 allows',
        backup({ s3: undefined, azblob: { container: 'c' }, env: [{ name: 'AZURE_STORAGE_KEY', value: 'k' }] }),
        azure({ secretName: 's' }),
        'azblob.secretName',
        'after v1.6.0',
        W,
      ],
      [
        'a container in the prefix',
        azure({ secretName: 's', container: '', prefix: 'c/a' }),
        azure({ secretName: 's', prefix: 'a' }),
        'azblob.container',
        'name the',
        W,
      ],
      [
        'a flag of a later release',
        at('v9.0.0', flags('--compression=gzip')),
        at('v9.0.0', flags('--compression=lz4')),
        'br.options[0]',
        'zstd',
        W,
      ],
      [
        'a filter with a type and no database',
        backup({ backupType: 'table', tableFilter: ['a.b'] }),
        filter('a.b'),
        'backupType',
        'remove backupType',
      ],
      [
        'a fault in a paused schedule',
        schedule({ pause: true, backupTemplate: { tableFilter: ['shop'] } }),
        schedule({ pause: true }),
        'backupTemplate.tableFilter[0]',
        'DATABASE.TABLE',
        W,
      ],
      [
        'a fault in a compaction that is never due',
        at('v8.1.2', schedule({ compactBackupTemplate: { br: BR, s3: S3 } })),
        at('v8.1.2', schedule()),
        'compactBackupTemplate.br.cluster',
        'v8.5.5',
        W,
      ],
      [
        'a fault in a complete backup',
        { ...azure({}), status: { phase: 'Complete' } },
        azure({ secretName: 's' }),
        'azblob.secretName',
        'panic',
        W,
      ],
      [
        'a mount of nothing',
        mounting('ca'),
        mounting('ca', [{ name: 'ca', emptyDir: {} }]),
        'additionalVolumeMounts[0].name',
        'additionalVolumes',
      ],
    ],
    {
      'every form of pattern': {
        objects: filter('*.*', '!/^(a|b\\/)$/.*', '"a b".t[0-9]?', 'a\\-b.用户', '# note', '@/rules', ' '),
      },
      'a token for the whole option of a key': { objects: restoreFlags(KEY[0], makeToken(1)) },
      'a placeholder for a key': { objects: restoreFlags(KEY[0], '--crypter.key={{ .Values.key }}') },
      'a key beside an empty key file': { objects: restoreFlags(...KEY, '--crypter.key-file=') },
      "Go's numbers, and an empty level": { objects: flags('--ratelimit=1_000', '--concurrency=0x10', '--log-level=') },
      'a placeholder for an endpoint': { objects: s3({ endpoint: '${S3_URL}' }) },
      "a token for a volume's name": { objects: mounting('ca', [{ name: makeToken(1), emptyDir: {} }]) },
      "a mount of the operator's token volume": { objects: mounting('kube-api-access') },
      "a start in a log's template that lacks the mode": {
        objects: schedule({ logBackupTemplate: { br: BR, s3: S3, commitTs: EARLY } }),
      },
      "a placeholder for a volume's name": { objects: local({ name: '${VOLUME}', nfs: { server: 'n', path: '/' } }) },
      "a placeholder for a log's start": { objects: backup({ ...LOG, commitTs: '${START}' }) },
      'a placeholder for a dump': { objects: load('s3://${backup_path}') },
      'tokens for arguments': {
        objects: [filter(makeToken(1)), flags(`--ratelimit=${makeToken(1)}`), load(makeToken(1))],
      },
    },
  ),
  'backup-field-ignored': twins(
    [
      ['a second store', backup({ gcs: GCS }), backup({ s3: undefined, gcs: GCS }), 'gcs', 'beside s3'],
      [
        'a path for BR',
        restore({ s3: { prefix: undefined, path: 's3://vault/a' } }),
        load('s3://vault/a.tgz'),
        's3.path',
        'prefix',
      ],
      [
        'a database with no type',
        restore({ br: { db: 'a' } }),
        restore({ backupType: 'db', br: { db: 'a' } }),
        'br.db',
        'every database',
      ],
      [
        'a table of a whole database',
        backup({ backupType: 'db', br: { db: 'a', table: 'b' } }),
        backup({ backupType: 'table', br: { db: 'a', table: 'b' } }),
        'br.table',
        'backupType: table',
      ],
      [
        "Dumpling's filter for BR",
        backup({ dumpling: { tableFilter: ['a.*'] } }),
        dump({ dumpling: { tableFilter: ['a.*'] } }),
        'dumpling.tableFilter',
        'by BR',
      ],
      [
        "a log's command",
        backup({ logSubcommand: 'log-start' }),
        backup({ ...LOG, logSubcommand: 'log-start' }),
        'logSubcommand',
        'backupMode: log',
      ],
      [
        'a moment with no mode',
        restore({ pitrRestoredTs: LATE }),
        restore({ ...PITR, pitrRestoredTs: LATE }),
        'pitrRestoredTs',
        'restoreMode: pitr',
      ],
      [
        'a snapshot in another region',
        restore({ ...PITR, s3: { region: 'us-west-2' } }),
        restore(PITR),
        'pitrFullBackupStorageProvider.s3.region',
        "the log's",
      ],
    ],
    {
      "a token for the log's region": { objects: restore({ ...PITR, s3: { region: makeToken(1) } }) },
      "a command in a log's template that lacks the mode": {
        objects: schedule({ logBackupTemplate: { br: BR, s3: S3, logSubcommand: 'log-start' } }),
      },
    },
  ),
  'backup-secret-unusable': twins(
    [
      [
        "Amazon's names",
        [schedule(), secret('s3-keys', ['AWS_ACCESS_KEY_ID'])],
        [schedule(), secret('s3-keys', ['access_key', 'secret_key'])],
        'backupTemplate.s3.secretName',
        'access_key and secret_key',
      ],
      [
        'a paused schedule',
        [schedule({ pause: true }), secret('s3-keys', ['access_key'])],
        schedule({ pause: true }),
        'backupTemplate.s3.secretName',
        'lacks secret_key',
        W,
      ],
      [
        "a key file's own name",
        [backup({ s3: undefined, gcs: { ...GCS, secretName: 'g' } }), secret('g', ['key.json'])],
        [backup({ s3: undefined, gcs: { ...GCS, secretName: 'g' } }), secret('g', ['credentials'])],
        'gcs.secretName',
        'credentials',
        W,
      ],
      [
        'Azure with no account',
        [azure({ secretName: 'z' }), secret('z', ['AZURE_STORAGE_KEY'])],
        [azure({ secretName: 'z', storageAccount: 'a' }), secret('z', ['AZURE_STORAGE_KEY'])],
        'azblob.secretName',
        'lacks AZURE_STORAGE_ACCOUNT.',
        W,
      ],
      [
        "an initializer's Secret",
        [dump(), secret('login', ['root'])],
        [dump(), secret('login', ['password'])],
        'from.secretName',
        'password',
        W,
      ],
      [
        "the cluster's namespace",
        [backup({}, OPS), secret('s3-keys', [])],
        [backup(), secret('s3-keys', [])],
        's3.secretName',
        'in ops',
        W,
      ],
    ],
    { 'a Secret out of sight': { objects: [backup(), secret('other')] } },
  ),
  'backup-account-missing': twins([
    [
      'an account with no Role',
      [backup(), account('tidb-backup-manager')],
      [backup(), ...granted(['backups'])],
      'serviceAccount',
      'update backups',
    ],
    [
      'no account, against one that the deployer places and a binding names as a user',
      backup(),
      [
        backup(),
        account('tidb-backup-manager', { namespace: undefined }),
        object(RBAC, 'RoleBinding', 'br', {
          roleRef: { kind: 'Role', name: 'br' },
          subjects: [{ kind: 'User', name: 'system:serviceaccount:shop:tidb-backup-manager' }],
        }),
      ],
      'serviceAccount',
      'not in sight',
    ],
    [
      'a Role from before compaction',
      [compaction(), ...granted(['backups', 'restores'])],
      [compaction(), ...granted(['*'])],
      'serviceAccount',
      'compactbackups',
    ],
    [
      "an account in the cluster's namespace",
      [backup({ serviceAccount: 'br' }, OPS), account('br')],
      backup({ serviceAccount: 'br' }, OPS),
      'serviceAccount',
      'its namespace',
    ],
  ]),
  'restore-source-unfit': twins([
    [
      "a schedule's prefix",
      [schedule(), restore()],
      [schedule(), restore({ s3: { prefix: 'orders/one' } })],
      's3.prefix',
      'inside',
    ],
    [
      'other collations',
      copying({ tidb: { config: 'new_collations_enabled_on_first_bootstrap = false' } }),
      copying({}),
      's3.prefix',
      'new_collations',
    ],
    ['an older release', copying({ version: 'v7.5.7' }), copying({ version: 'v8.1.2' }), 's3.prefix', 'later major'],
    ['a log as a snapshot', [backup(LOG), restore()], [backup(), restore()], 's3.prefix', 'no snapshot'],
    [
      'a snapshot as a log',
      [backup({ s3: { prefix: 'log' } }), restore(PITR)],
      [backup(), backup({ ...LOG, s3: { prefix: 'log' } }, { name: 'log' }), restore(PITR)],
      's3.prefix',
      'no log',
    ],
  ]),
  'retention-ineffective': twins([
    [
      'a pause',
      schedule({ pause: true }),
      schedule({ pause: true, maxReservedTime: undefined }),
      'maxReservedTime',
      'paused',
      W,
    ],
    [
      'less than a day',
      schedule({ maxReservedTime: '3h' }),
      schedule({ maxReservedTime: '3h', schedule: '0 * * * *' }),
      'maxReservedTime',
      'before the next',
      W,
    ],
    [
      'less than a month',
      schedule({ schedule: '@monthly' }),
      schedule({ schedule: '0 2 * * 0' }),
      'maxReservedTime',
      'before the next',
      W,
    ],
    [
      'one backup',
      schedule({ maxReservedTime: undefined, maxBackups: 1 }),
      schedule({ maxReservedTime: undefined, maxBackups: 2 }),
      'maxBackups',
      'only good',
      W,
    ],
  ]),
  'log-backup-misconfigured': twins(
    [
      [
        'a compaction elsewhere',
        compacting('compacted'),
        compacting('/log/'),
        'compactBackupTemplate',
        'another folder',
        W,
      ],
    ],
    { 'a token for the folder': { objects: compacting(makeToken(1)) } },
  ),
  'job-never-starts': twins([
    [
      'a suspended cluster',
      [cluster({ suspendAction: { suspendStatefulSet: true } }), backup()],
      [cluster(), backup()],
      'br.cluster',
      'suspended',
      W,
    ],
    [
      'a cluster that joins another',
      [cluster({ ...JOINS, pd: undefined }), backup()],
      [cluster(JOINS), backup()],
      'br.cluster',
      'no PD',
      W,
    ],
    [
      'stores in another cluster',
      [cluster({ ...JOINS, tikv: undefined }), backup()],
      [cluster({ ...JOINS, tikv: undefined }), backup({ toolImage: 'pingcap/br:v8.5.5' })],
      'br.cluster',
      'toolImage',
      W,
    ],
    [
      'a login to no Service',
      [cluster({ tidb: { service: undefined } }), dump()],
      [cluster(), dump()],
      'from.host',
      'no TiDB answers',
      W,
    ],
    [
      'a login to another namespace',
      [cluster(), dump({}, OPS)],
      [cluster(), dump({ from: { ...LOGIN, host: 'orders-tidb.shop.svc' } }, OPS)],
      'from.host',
      'orders-tidb.shop',
      W,
    ],
    [
      'a login to another port',
      [cluster({ tidb: { service: { port: 3306 } } }), dump()],
      [cluster({ tidb: { service: { port: 3306 } } }), dump({ from: { ...LOGIN, port: 3306 } })],
      'from.port',
      '3306',
      W,
    ],
  ]),
  'tool-image-mismatch': twins([
    [
      "BR's image for a dump",
      dump({ toolImage: 'pingcap/br:v8.5.5' }),
      dump({ toolImage: 'pingcap/dumpling:v8.5.5' }),
      'toolImage',
      'or set br',
      W,
    ],
  ]),
  'tikv-lacks-storage-access': twins([
    [
      'a log on borrowed credentials',
      backup({ ...LOG, s3: { secretName: undefined } }),
      backup(LOG),
      'br.sendCredToTikv',
      'expire',
    ],
  ]),
} satisfies RuleCases;
