import type { RuleCases } from './support/cases';
import { cluster, dm, tiflash } from './support/fixtures';
import { twins } from './support/twins';

const W = 'warning';
const of = (name, config, more = {}, rest = {}) => cluster({ ...rest, [name]: { replicas: 3, config, ...more } });
const tidb = (config, more = {}, rest = {}) => of('tidb', config, more, rest);
const tikv = (config, more = {}, rest = {}) => of('tikv', config, more, rest);
const tiproxy = (config, more = {}, rest = {}) => of('tiproxy', config, { version: 'v1.3.2', ...more }, rest);
const flash = (config, more = {}, rest = {}) => cluster({ ...rest, tiflash: tiflash({ config, ...more }) });

const STRICT = '[replication]\nstrictly-match-label = true\nlocation-labels = ["zone"]';
const ZONED = { tikv: { config: '[server.labels]\nzone = "a"' } };
const API_2 = '[storage]\nenable-ttl = true\napi-version = 2';
const BIG_ROWS = '[performance]\ntxn-entry-size-limit = 67108864';
const ANYONE = '[proxy-protocol]\nnetworks = "*"';
const HEADER = '[proxy]\nproxy-protocol = "v2"';
const COMPUTE = { config: '[flash]\ndisaggregated_mode = "tiflash_compute"' };
const APART = 'disaggregated-tiflash = true';
const OWN_TLS = '[security]\ncacert-path = "/t/ca"\ncert-path = "/t/crt"\nkey-path = "/t/key"';
const MASTER_KEY = '[security.encryption.master-key]\ntype = "file"\npath = "/keys/master"';
const WAL = '[rocksdb]\nwal-dir = "/var/lib/tikv-wal"';
const TWO_DISKS = { config: '[storage.main]\ndir = ["/data0/db", "/data1/db"]' };
const CLAIM = { resources: { requests: { storage: '50Gi' } } };
const SERVER_TLS = '[security]\nssl-cert = "/certs/tls.crt"\nssl-key = "/certs/tls.key"';
const AUTOSCALER = `${APART}\nuse-autoscaler = true\nautoscaler-type =`;
const mounting = (mountPath, source) => ({
  additionalVolumes: [{ name: 'more', ...source }],
  additionalVolumeMounts: [{ name: 'more', mountPath }],
});

export default {
  'config-mismatch': twins([
    ['strict labels', of('pd', STRICT), of('pd', STRICT, {}, ZONED), 'pd.config', 'refuses each store', W],
    ['TTL under TiDB', tikv('[storage]\nenable-ttl = true'), tikv(API_2), 'tikv.config', "TiDB's transactions"],
    [
      'TTL in a release that is not known, or is from before the check',
      tikv('[storage]\nenable-ttl = true', { version: 'nightly' }),
      tikv('[storage]\nenable-ttl = true', { version: 'v5.3.4' }),
      'tikv.config',
      "TiDB's transactions",
      W,
    ],
    [
      'a reserve of the whole volume',
      tikv('[storage]\nreserve-space = "100GiB"'),
      tikv('[storage]\nreserve-space = "5GiB"'),
      'tikv.config',
      'full',
      W,
    ],
    [
      "TiDB's long wait",
      tidb('graceful-wait-before-shutdown = 60'),
      tidb('graceful-wait-before-shutdown = 60', { terminationGracePeriodSeconds: 90 }),
      'tidb.config',
      'kills',
      W,
    ],
    [
      "TiProxy's long wait",
      tiproxy('[proxy]\ngraceful-wait-before-shutdown = 60'),
      tiproxy('[proxy]\ngraceful-wait-before-shutdown = 15'),
      'tiproxy.config',
      'kills',
      W,
    ],
    [
      'no DDL',
      tidb('[instance]\ntidb_enable_ddl = false'),
      tidb('run-ddl = false', {}, { cluster: { name: 'main' } }),
      'tidb.config',
      'schema changes',
      W,
    ],
    [
      'no engine',
      tidb('[isolation-read]\nengines = ["tiflash"]'),
      tidb('[isolation-read]\nengines = ["tiflash"]', {}, { tiflash: tiflash() }),
      'tidb.config',
      'no table',
      W,
    ],
    [
      'no compute node',
      tidb(APART),
      flash(COMPUTE, {}, { tidb: { config: APART } }),
      'tidb.config',
      'no compute node',
      W,
    ],
    [
      'a compute node that TiDB does not know',
      flash(COMPUTE),
      flash(COMPUTE, {}, { tidb: undefined }),
      'tiflash.config.config',
      'ordinary',
      W,
    ],
    [
      'a compute node, where a mode that is wrong has a finding of its own',
      flash(COMPUTE),
      flash({ config: '[flash]\ndisaggregated_mode = "compute"' }),
      'tiflash.config.config',
      'ordinary',
      W,
    ],
    [
      "no compute node, where another program's wrong mode has a finding of its own",
      tidb(APART),
      flash({ config: '[flash]\ndisaggregated_mode = "compute"' }, {}, { tidb: { config: APART } }),
      'tidb.config',
      'no compute node',
      W,
    ],
    [
      'no compute node, where a misspelt key has a finding of its own',
      tidb(APART),
      tidb(`${APART}\nuse-autoscalar = true`),
      'tidb.config',
      'no compute node',
      W,
    ],
    [
      'TLS 1.1 from v8.0',
      tidb('[security]\ntls-version = "TLSv1.1"'),
      tidb('[security]\ntls-version = "TLSv1.1"', { version: 'v7.5.7' }),
      'tidb.config',
      'TLS 1.2',
      W,
    ],
    [
      'a keyspace',
      tidb('keyspace-name = "a"'),
      tidb('keyspace-name = "a"', {}, { tikv: { config: API_2 } }),
      'tidb.config',
      'api-version',
      W,
    ],
    [
      'large rows',
      tidb(BIG_ROWS),
      tidb(BIG_ROWS, {}, { tikv: { config: '[raftstore]\nraft-entry-max-size = "72MiB"' } }),
      'tidb.config',
      'raft-entry-max-size',
      W,
    ],
    ['a header from everyone', tidb(ANYONE), tidb(`${ANYONE}\nfallbackable = true`), 'tidb.config', 'PROXY', W],
    [
      'a header that nobody expects',
      tiproxy(HEADER),
      tiproxy(HEADER, {}, { tidb: { config: `${ANYONE}\nfallbackable = true` } }),
      'tiproxy.config',
      'every connection',
      W,
    ],
    [
      'one address for all',
      flash({ proxy: '[server]\nengine-addr = "a:3930"' }, { replicas: 2 }),
      flash({ proxy: '[server]\nengine-addr = "a-POD_NUM:3930"' }, { replicas: 2 }),
      'tiflash.config.proxy',
      'POD_NUM',
      W,
    ],
    [
      "the sample's PD",
      flash({ config: '[raft]\npd_addr = "127.0.0.1:2379"' }),
      flash({ config: '[raft]\npd_addr = "orders-pd:2379"' }),
      'tiflash.config.config',
      'own pod',
      W,
    ],
    [
      'TLS for one program',
      of('pd', OWN_TLS),
      of('pd', '[security]\ncacert-path = ""'),
      'pd.config',
      'tlsCluster is off',
      W,
    ],
  ]),
  'config-path-not-mounted': twins([
    [
      'a log beside the volume',
      tikv(WAL),
      tikv(WAL, { storageVolumes: [{ name: 'wal', storageSize: '9Gi', mountPath: '/var/lib/tikv-wal/' }] }),
      'tikv.config',
      'loses',
    ],
    [
      'a log on an emptyDir',
      tikv(WAL, mounting('/var/lib/tikv-wal', { emptyDir: {} })),
      tikv('[rocksdb]\nwal-dir = "/var/lib/tikv/wal"'),
      'tikv.config',
      'wal-dir',
    ],
    [
      'a master key',
      tikv(MASTER_KEY),
      tikv(MASTER_KEY, mounting('/keys', { secret: { secretName: 'k' } })),
      'tikv.config',
      'no such file',
    ],
    [
      'a disk too many',
      flash(TWO_DISKS),
      flash(TWO_DISKS, { storageClaims: [CLAIM, CLAIM] }),
      'tiflash.config.config',
      '/data1/db',
    ],
    ['a certificate', tidb(SERVER_TLS), tidb(SERVER_TLS, { tlsClient: { enabled: true } }), 'tidb.config', 'ssl-cert'],
  ]),
  'config-fails-startup': twins([
    [
      'a host among the networks',
      tidb('[proxy-protocol]\nnetworks = "lb.shop"'),
      tidb('[proxy-protocol]\nnetworks = "10.0.0.0/8, 10.1.1.1,fd00::/8"'),
      'tidb.config',
      'CIDR',
    ],
    [
      'a name that is no placeholder',
      tidb('[proxy-protocol]\nnetworks = "LB_CIDR"'),
      tidb('[proxy-protocol]\nnetworks = "${LB_CIDR}"'),
      'tidb.config',
      'CIDR',
    ],
    ['an autoscaler', tidb(`${AUTOSCALER} "azure"`), tidb(`${AUTOSCALER} "gcp"`), 'tidb.config', '"aws"'],
    ["TiCDC's zone", of('ticdc', 'tz = "Asia/Beijing"'), of('ticdc', 'tz = "System"'), 'ticdc.config', 'time zone', W],
    [
      'empty paths',
      flash({ config: '[security]\nca_path = ""' }, { version: 'v8.1.0' }),
      flash({ config: '[security]\nca_path = ""' }, { version: 'v7.5.3' }),
      'tiflash.config.config',
      'empty paths',
      W,
    ],
    [
      'too many files',
      tikv('[rocksdb]\nmax-open-files = 2000000'),
      tikv('[rocksdb]\nmax-open-files = -1'),
      'tikv.config',
      'open files',
      W,
    ],
    [
      'a fault that no pod reads yet',
      of('ticdc', 'gc-ttl = 0', { replicas: 0 }),
      of('ticdc', 'gc-ttl = 1'),
      'ticdc.config',
      'may not start',
      W,
    ],
  ]),
  'config-invalid-value': twins([
    [
      'no gRPC thread',
      tikv('[server]\ngrpc-concurrency = 0'),
      tikv('[server]\ngrpc-concurrency = 1'),
      'tikv.config',
      'at least 1',
    ],
    [
      'a value that no pod reads yet',
      tidb('token-limit = "a"', { replicas: 0 }),
      tidb('token-limit = 1'),
      'tidb.config',
      'may refuse',
      W,
    ],
    [
      'a placeholder',
      tikv('[storage]\nreserve-space = "${SPARE}"'),
      tikv('[storage]\nreserve-space = "1GiB"'),
      'tikv.config',
      'may refuse',
      W,
    ],
  ]),
  'config-unreadable': twins([
    ['a placeholder for a number', tidb('token-limit = ${LIMIT}'), tidb('token-limit = 1'), 'tidb.config', 'TOML', W],
    [
      'a fault beside a quoted placeholder',
      tidb('socket = "${S}"\nlog'),
      tidb('socket = "${S}"'),
      'tidb.config',
      'TOML',
    ],
  ]),
  'config-float-expected': twins([
    [
      'an integer, which only the next generation takes',
      of('pd', '[schedule]\ntolerant-size-ratio = 5'),
      of('pd', '[schedule]\ntolerant-size-ratio = 5', { version: 'v8.5.4-nextgen.202510.9' }),
      'pd.config',
      '5.0',
    ],
  ]),
  'config-exceeds-limits': twins([
    [
      "TiCDC's sorter",
      of('ticdc', '[sorter]\ncache-size-in-mb = 4096', { limits: { memory: '4Gi' } }),
      of('ticdc', '[sorter]\ncache-size-in-mb = 512', { limits: { memory: '4Gi' } }),
      'ticdc.config',
      'killed',
      W,
    ],
  ]),
  'config-key-overridden': twins([
    ["a DM worker's name", dm({ worker: { config: 'name = "one"' } }), dm(), 'worker.config', 'overrides'],
    [
      "TSO's address",
      cluster({ pdms: [{ name: 'tso', replicas: 2, config: 'listen-addr = "a"' }] }),
      cluster({ pdms: [{ name: 'tso', replicas: 2, config: '' }] }),
      'pdms[0].config',
      'listen-addr',
    ],
  ]),
  'config-moves-listener': twins([
    [
      "TiFlash's service",
      flash({ config: '[flash]\nservice_addr = "127.0.0.1:3930"' }),
      flash({ config: '[flash]\nservice_addr = "0.0.0.0:3930"' }),
      'tiflash.config.config',
      'queries',
      W,
    ],
  ]),
} satisfies RuleCases;
