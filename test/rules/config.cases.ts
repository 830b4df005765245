import { makeToken } from '../../lib/core/tokens';
import type { RuleCases } from './support/cases';
import { cluster, dm, profiler, tiflash } from './support/fixtures';
import { NOT_OLD_TOML, OLD_TOML } from './support/toml-samples';

const tidb = (config, spec = {}) => cluster({ tidb: { config }, ...spec });
const flash = (config) => cluster({ tiflash: tiflash({ config: { config } }) });
const DOTTED = { replicas: 1, config: 'log.level = "warn"' };

const watched = (spec) => cluster(spec, { annotations: { 'argocd.argoproj.io/sync-wave': '1' } });

export default {
  'allowed-common-names': {
    fails: {},
    passes: { 'text that the operator cannot decode': { objects: tidb({ security: { 'cluster-verify-cn': 'a' } }) } },
  },
  'fails-operator-validation': {
    fails: {},
    passes: { 'a log path that the operator cannot decode': { objects: flash({ logger: { log: 1 } }) } },
  },
  'config-missing': {
    fails: {
      'absent or null': {
        objects: cluster({ pd: { config: undefined }, tikv: { config: null }, tidb: { config: undefined } }),
        path: ['spec.pd.config', 'spec.tikv.config', 'spec.tidb.config'],
      },
    },
    passes: { 'empty ones, and none on TiFlash': { objects: cluster({ pd: { config: {} }, tiflash: tiflash() }) } },
  },
  'config-unreadable': {
    fails: {
      'a number for text, in an object': {
        objects: cluster({ tikv: { config: { storage: { 'reserve-space': 0 } } } }),
        path: 'spec.tikv.config',
        says: /storage.reserve-space has the wrong type.*give text/,
      },
      ...Object.fromEntries(
        [
          ['tiproxy', { proxy: { 'graceful-wait-before-shutdown': '30s' } }, 'give a whole number'],
          ['tiproxy', { proxy: { 'max-connections': '100' } }, 'give a whole number'],
          ['tiproxy', { proxy: { 'frontend-keepalive': { idle: '60s' } } }, 'give a whole number'],
          ['pd', { lease: 1.5 }, 'give a whole number'],
          ['pd', { replication: { 'max-replicas': -1 } }, 'from 0'],
          ['pd', { replication: { 'enable-placement-rules': 'true' } }, 'give true or false'],
          ['pd', { replication: { 'location-labels': 'zone' } }, 'give a list of text'],
          ['tikv', { server: { labels: { rack: 1 } } }, 'give a map of text'],
          ['tikv', { rocksdb: { writecf: { titan: { 'min-blob-size': 1024 } } } }, 'give text'],
          ['tidb', { binlog: { enable: 'false' } }, 'give true or false'],
        ].map(([name, config, says]) => [
          JSON.stringify(config),
          { objects: cluster({ [name]: { replicas: 3, config } }), path: `spec.${name}.config`, says },
        ]),
      ),
      "text for a number, in TiFlash's object": {
        objects: flash({ logger: { count: '10' } }),
        path: 'spec.tiflash.config.config',
      },
      "text for a number, in DM's object": {
        objects: dm({ worker: { replicas: 1, config: { 'keepalive-ttl': '60s' } } }),
        path: 'spec.worker.config',
      },
      'a placeholder for a number, in an object': {
        objects: tidb({ 'mem-quota-query': '${QUOTA}' }),
        path: 'spec.tidb.config',
        severity: 'warning',
      },
      'text for a number or a section, in an object': {
        objects: tidb({ 'mem-quota-query': '1GB', log: 'warn' }),
        path: ['spec.tidb.config', 'spec.tidb.config'],
      },
      ...Object.fromEntries(
        Object.entries(NOT_OLD_TOML).map(([text, says]) => [
          JSON.stringify(text),
          { objects: tidb(text), path: 'spec.tidb.config', says },
        ]),
      ),
      'every other config': {
        objects: [
          cluster({
            ...{ pd: DOTTED, tikv: DOTTED, ticdc: DOTTED, tiproxy: DOTTED, pump: DOTTED },
            pdms: [{ name: 'tso', ...DOTTED }],
            tiflash: tiflash({ config: { config: DOTTED.config, proxy: DOTTED.config } }),
          }),
          dm({ master: DOTTED, worker: DOTTED }),
          profiler({ ngMonitoring: { config: DOTTED.config } }),
        ],
        path: [
          ...'pd tikv ticdc tiproxy pump pdms[0] master worker ngMonitoring'
            .split(' ')
            .map((name) => `spec.${name}.config`),
          'spec.tiflash.config.config',
          'spec.tiflash.config.proxy',
        ],
      },
    },
    passes: Object.fromEntries(
      [...OLD_TOML, `lease = ${makeToken(1)}`].map((text) => [JSON.stringify(text), { objects: tidb(text) }]),
    ),
  },
  'config-object-loses-keys': {
    fails: {
      'new keys of TiKV': {
        objects: cluster({
          tikv: { config: { 'raft-engine': {}, storage: { 'api-version': 2, 'reserve-space': '0MB' } } },
        }),
        path: 'spec.tikv.config',
        says: 'drops raft-engine and storage.api-version.',
      },
      'keys deep in a section': {
        objects: cluster({
          tikv: {
            config: {
              raftstore: { 'store-io-pool-size': 2 },
              readpool: { unified: { 'auto-adjust-pool-size': true } },
            },
          },
        }),
        path: 'spec.tikv.config',
        says: 'drops raftstore.store-io-pool-size and readpool.unified.auto-adjust-pool-size.',
      },
      "TiCDC's own spelling": {
        objects: cluster({ ticdc: { replicas: 1, config: { 'gc-ttl': 1 } } }),
        path: 'spec.ticdc.config',
      },
      'a key of TiProxy v1': {
        objects: cluster({ tiproxy: { replicas: 1, config: { proxy: { 'conn-buffer-size': 4096 } } } }),
        path: 'spec.tiproxy.config',
        says: 'drops proxy.conn-buffer-size.',
      },
      'a key in another letter case, which is kept': {
        objects: cluster({ pd: { config: { Lease: 3 } } }),
        path: 'spec.pd.config',
        severity: 'warning',
      },
      "TiFlash's storage": { objects: flash({ storage: {} }), path: 'spec.tiflash.config.config' },
      'a key that the operator writes under another name': {
        objects: cluster({ pd: { config: { 'tikv-interval': '1s' } } }),
        path: 'spec.pd.config',
        severity: 'warning',
      },
    },
    passes: {
      'keys that are known to be kept': { objects: tidb({ log: { level: 'warn' } }) },
      'an empty object': { objects: tidb({}) },
      "Pump's, which is read whole": { objects: cluster({ pump: { replicas: 1, config: { gc: 7 } } }) },
    },
  },
  'config-seen-as-drift': {
    fails: {
      'another layout, an object, and TiDB’s default': {
        objects: watched({ pd: { config: 'lease=3' }, tikv: { config: {} }, tidb: { config: '' } }),
        path: ['spec.pd.config', 'spec.tikv.config', 'spec.tidb.config'],
        says: 'Argo CD',
      },
    },
    passes: {
      "the operator's own text": {
        objects: watched({
          pd: { config: 'lease = 3\n' },
          tikv: { config: '' },
          tidb: { config: '[log]\n  [log.file]\n    max-backups = 3\n' },
        }),
      },
      'no sign of a deployer': { objects: cluster({ pd: { config: 'lease=3' } }) },
    },
  },
  'config-float-expected': {
    fails: {
      'a whole threshold': { objects: flash('[flash]\noverlap_threshold = 1'), path: 'spec.tiflash.config.config' },
      'a large threshold': { objects: flash('[flash]\noverlap_threshold = 2.0'), path: 'spec.tiflash.config.config' },
      'a whole ratio in PD': {
        objects: cluster({ pd: { config: '[schedule]\ntolerant-size-ratio = 5' } }),
        path: 'spec.pd.config',
        says: 'write 5.0.',
      },
      'a whole ratio on an old TiDB': {
        objects: tidb('[performance]\npseudo-estimate-ratio = 1', { version: 'v5.4.0' }),
        path: 'spec.tidb.config',
        severity: 'warning',
      },
    },
    passes: {
      '1.0': { objects: flash('[flash]\noverlap_threshold = 1.0') },
      "a whole ratio in PD's object, which the operator converts": {
        objects: cluster({ pd: { config: { schedule: { 'tolerant-size-ratio': 5 } } } }),
      },
      'a placeholder in an object': { objects: flash({ flash: { overlap_threshold: '${SHARE}' } }) },
      '1 in an object': { objects: flash({ flash: { overlap_threshold: 1 } }) },
    },
  },
  'config-key-overridden': {
    fails: {
      "TiDB's host": { objects: tidb('host = "::"'), path: 'spec.tidb.config' },
      "TiKV's capacity": {
        objects: cluster({ tikv: { config: '[raftstore]\ncapacity = "1GB"' } }),
        path: 'spec.tikv.config',
        says: 'limits.storage',
      },
      'keys that other fields decide': {
        objects: cluster({
          pd: { enableDashboardInternalProxy: true, config: '[dashboard]\ninternal-proxy = false' },
          tidb: { bootstrapSQLConfigMapName: 'sql', config: 'initialize-sql-file = "/a"' },
          ticdc: { replicas: 1, config: 'addr = "0.0.0.0:8300"' },
        }),
        path: ['spec.pd.config', 'spec.tidb.config', 'spec.ticdc.config'],
      },
      'a certificate path with TLS on': {
        objects: dm({ tlsCluster: { enabled: true }, master: { config: 'ssl-ca = "/a"' } }),
        path: 'spec.master.config',
      },
    },
    passes: {
      'a certificate path with TLS off': { objects: tidb('[security]\nssl-cert = "/a"') },
      'a slow log with no sidecar': {
        objects: cluster({ tidb: { separateSlowLog: false, config: '[log]\nslow-query-file = "/a"' } }),
      },
    },
  },
} satisfies RuleCases;
