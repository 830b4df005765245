/** Settings that their program accepts, but that do not suit another program or the pod. */
import { isPlainObject } from '../../core/objects';
import { parseQuantity } from '../../core/quantity';
import { hasToken } from '../../core/tokens';
import { type Cluster, hasClusterTls, isPartOfDatabase } from '../../model/cluster';
import { childrenOf } from '../cluster/family';
import { at } from '../report';
import { defineRule } from '../rule';
import { memberSource } from '../sources';
import { Reading } from './conditions';
import { type ConfigFile, configFileOf, configFilesOf, isCertain, type Program, SETTINGS_SOURCES } from './files';
import { WITH_CLUSTER_TLS } from './keys';

interface Around {
  readonly spec: Cluster['spec'];
  /** Whether the cluster is the whole database. */
  readonly isAlone: boolean;
  file(program: Program): ConfigFile | undefined;
}

/** When the settings are wrong, what follows, the fix, and whether that is certain. */
type Mismatch = readonly [holds: (v: Reading, around: Around) => unknown, result: string, fix: string, is?: 'error'];

/** A store registers with the labels of its own file. The operator adds the node's only afterwards. */
function labelsDiffer(v: Reading, { spec, file }: Around): boolean {
  const wanted = v.peek(v.file, 'replication.location-labels') ?? [];
  if (!Array.isArray(wanted) || wanted.some(hasToken)) return false;
  return (['tikv', 'tiflash'] as const).some((store) => {
    const labels = v.peek(file(store === 'tikv' ? store : 'tiflash-proxy'), 'server.labels');
    const names = Object.keys(isPlainObject(labels) ? labels : {}).filter((name) => name !== 'engine');
    if (!spec[store]?.replicas || spec[store].env?.some(({ name }) => name === 'STORE_LABELS')) return false;
    return names.length !== wanted.length || names.some((name) => !wanted.includes(name));
  });
}

const outwaits = (key: string): Mismatch => [
  (v) => v.number(key) > (v.file.member.spec.terminationGracePeriodSeconds ?? 30),
  'longer than Kubernetes waits before it kills the pod',
  'raise terminationGracePeriodSeconds above it.',
];

const sharesAddress = (key: string): Mismatch => [
  (v) => (v.file.member.spec.replicas ?? 0) > 1 && v.has(key) && !/POD_NUM|^$/.test(String(v.value(key))),
  'which all its pods then claim, so PD refuses all but one',
  "remove it, or write POD_NUM for the pod's number.",
];

const sendsHeader = (v: Reading, { file }: Around) => v.peek(file('tiproxy'), 'proxy.proxy-protocol') === 'v2';

const MISMATCHES: Readonly<Partial<Record<Program, () => readonly Mismatch[]>>> = {
  pd: () => [
    [
      (v, around) => v.value('replication.strictly-match-label') === true && labelsDiffer(v, around),
      'so PD refuses each store whose own server.labels are not exactly the location-labels',
      "remove it: the operator gives a store its node's labels only after it has joined.",
    ],
  ],
  tikv: () => [
    [
      (v, { spec }) =>
        spec.tidb?.replicas &&
        !v.before('v5.4.0') &&
        v.value('storage.enable-ttl') === true &&
        v.number('storage.api-version') === 1,
      "so TiKV refuses TiDB's transactions",
      'remove storage.enable-ttl, which is for raw keys. The TTL of tables does not need it.',
      'error',
    ],
    [
      (v) =>
        v.has('storage.reserve-space') &&
        v.number('storage.reserve-space') >= (parseQuantity(v.file.member.spec.requests?.storage) ?? NaN),
      'which is the whole volume, so the store counts as full',
      'remove it, or give about 5% of the volume.',
    ],
  ],
  tidb: () => [
    outwaits('graceful-wait-before-shutdown'),
    [
      (v) => !v.before('v8.0.0') && /^TLSv1\.[01]$/.test(String(v.value('security.tls-version'))),
      'which TiDB no longer speaks from v8.0, so clients that need it cannot connect',
      'remove it, and move those clients to TLS 1.2.',
    ],
    [
      (v, { isAlone }) =>
        isAlone && v.value(v.has('instance.tidb_enable_ddl') ? 'instance.tidb_enable_ddl' : 'run-ddl') === false,
      'so no server runs schema changes, and they wait for ever',
      'remove it. If a TiDB outside these manifests runs them, acknowledge this.',
    ],
    [
      (v, { spec, isAlone }) => {
        const engines = v.value('isolation-read.engines');
        return isAlone && !spec.tiflash && Array.isArray(engines) && engines.length > 0 && !engines.includes('tikv');
      },
      'without "tikv", and there is no TiFlash, so no table can be read',
      'add "tikv".',
    ],
    [
      (v, { isAlone, file }) =>
        isAlone &&
        v.value('disaggregated-tiflash') === true &&
        v.value('use-autoscaler') !== true &&
        v.peek(file('tiflash'), 'flash.disaggregated_mode') !== 'tiflash_compute',
      "but there is no compute node, so TiFlash's queries fail",
      'remove it, or add a cluster whose TiFlash has flash.disaggregated_mode = "tiflash_compute".',
    ],
    [
      (v, { file }) => v.value('keyspace-name') && file('tikv') && v.peek(file('tikv'), 'storage.api-version') !== 2,
      "which needs TiKV's storage.api-version 2",
      'remove it.',
    ],
    [
      (v, { file }) => {
        const tikv = file('tikv');
        return (
          tikv &&
          v.number('performance.txn-entry-size-limit') >
            new Reading(tikv).number('raftstore.raft-entry-max-size', '8MiB')
        );
      },
      'but TiKV refuses a row that large',
      'raise raftstore.raft-entry-max-size in tikv.config above it.',
    ],
    [
      (v, around) =>
        v.value('proxy-protocol.networks') === '*' &&
        v.value('proxy-protocol.fallbackable') !== true &&
        (around.spec.tidb?.initializer?.createPassword || (around.spec.tiproxy?.replicas && !sendsHeader(v, around))),
      'so TiDB drops whoever sends no PROXY header, as the operator and by default TiProxy do',
      "set proxy-protocol.fallbackable to true, or list only the load balancer's addresses.",
    ],
  ],
  tiflash: () => [
    sharesAddress('flash.proxy.advertise-addr'),
    [
      (v) => /^(localhost|127\.0\.0\.1)\b/.test(String(v.value('raft.pd_addr'))),
      "which is TiFlash's own pod",
      'remove it: the operator fills it in.',
    ],
    [
      (v, { spec, file }) =>
        spec.tidb?.replicas &&
        v.value('flash.disaggregated_mode') &&
        v.peek(file('tidb'), 'disaggregated-tiflash') !== true,
      'but TiDB queries it as an ordinary TiFlash',
      'set disaggregated-tiflash to true in tidb.config.',
    ],
  ],
  'tiflash-proxy': () => [sharesAddress('server.engine-addr')],
  tiproxy: () => [
    outwaits('proxy.graceful-wait-before-shutdown'),
    [
      (v, { spec, file }) =>
        spec.tidb && v.value('proxy.proxy-protocol') === 'v2' && !v.peek(file('tidb'), 'proxy-protocol.networks'),
      'so it sends TiDB a PROXY header that TiDB does not expect, and every connection fails',
      'set proxy-protocol.networks in tidb.config.',
    ],
  ],
};

export const configMismatch = defineRule({
  id: 'config-mismatch',
  severity: 'error',
  summary: "A setting that its program accepts does not suit another program's settings, or the pod.",
  cause:
    'No program sees the settings of another, so it starts, and then stores cannot join, or statements or connections ' +
    'fail. It is a warning unless the database cannot work at all.',
  fix: 'change the keys as the finding says.',
  sources: [...SETTINGS_SOURCES, memberSource('tiflash_util.go'), 'https://github.com/pingcap/tiproxy/issues/346'],
  kinds: ['TidbCluster'],
  *check(cluster, { index }) {
    const { spec } = cluster;
    const files = configFilesOf(index, cluster);
    for (const file of files) {
      if (Object.keys(file.settings).length === 0 || file.member.spec.replicas === 0) continue;
      if (files.some(({ problem }) => problem)) return;
      const around: Around = {
        spec,
        isAlone: !isPartOfDatabase(spec) && childrenOf(index, cluster).length === 0,
        file: (program) => configFileOf(index, cluster, program),
      };
      const ownTls: Mismatch = [
        (v) =>
          !hasClusterTls(spec) &&
          v.has('security') &&
          WITH_CLUSTER_TLS[file.program]?.split(' ').every((key) => v.value(key)),
        'but tlsCluster is off, so the operator and the other programs call it without TLS',
        'remove these keys, and turn on TLS for the whole cluster.',
      ];
      for (const [holds, result, fix, worst] of [...(MISMATCHES[file.program]?.() ?? []), ownTls]) {
        const v = new Reading(file);
        if (!holds(v, around) || v.isDoubtful || (!worst && v.slip)) continue;
        yield at(file.path, `${v.describe()}, ${result}.`, {
          fix,
          severity: worst && isCertain(file) ? worst : 'warning',
        });
      }
    }
  },
});
