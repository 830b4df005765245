import { writeFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Platform } from '../../lib';
import { checkManifests } from '../../lib/rules/engine';
import { addBackups, everything, site } from '../monitoring/support';
import { monitor } from '../rules/support/fixtures';
import { one, synth } from '../support/synth';
import { program, run, runOk, Sandbox } from './harness';

let sandbox, promtool;
beforeAll(async () => {
  promtool = await program('promtool');
  sandbox = await Sandbox.create('promtool', async (made) => made);
}, 600_000);
afterAll(() => sandbox?.dispose());

function write(name, content) {
  writeFileSync(sandbox.path(name), typeof content === 'string' ? content : JSON.stringify(content));
  return sandbox.path(name);
}

describe('backup alerts with a maxAge of three hours', () => {
  const { shop, db } = site();
  addBackups(shop, db, '3h');
  const objects = synth(shop);

  /** Series have a sample a minute from time 0. `firing` gives the alerts expected at each time. */
  function evaluate(rule, series, firing) {
    const { spec } = one(objects, 'PrometheusRule', rule);
    const alerts = spec.groups[0].rules.map(({ alert }) => alert);
    const among = Object.hasOwn(series, LOG) ? /Log/ : /^TidbBackup/;
    const test = {
      interval: '1m',
      input_series: Object.entries(series).map(([name, values]) => ({ series: name, values })),
      promql_expr_test: Object.entries<string[]>(firing).map(([time, names]) => ({
        expr: `count by (alertname) (ALERTS{alertstate="firing",severity="critical",alertname=~"${alerts.filter((a) => among.test(a)).join('|')}"})`,
        eval_time: time,
        exp_samples: names.map((name) => ({ labels: `{alertname="${name}"}`, value: 1 })),
      })),
    };
    const file = write('test.yml', {
      rule_files: [write('rules.yml', spec)],
      evaluation_interval: '1m',
      tests: [test],
    });
    return run(promtool, ['test', 'rules', file]);
  }

  const [OLD, MISSING, BEHIND] = ['TidbBackupTooOld', 'TidbBackupMissing', 'TidbLogBackupBehind'];
  const CREATED = 'kube_cronjob_created{namespace="shop",cronjob="nightly"}';
  const SUCCESS = 'kube_cronjob_status_last_successful_time{namespace="shop",cronjob="nightly"}';
  const LOG = 'tidb_log_backup_last_checkpoint{kubernetes_namespace="shop",cluster="orders",task="log"}';
  const job = (name) => `kube_job_status_completion_time{namespace="shop",job_name="backup-${name}"}`;
  const at = (hour) => job(`orders-br-1970-01-01t0${hour}-00-00`);
  const TSO_MINUTE = 60_000 * 2 ** 18;

  it.each([
    [
      'a dump that succeeds',
      'dump',
      { [CREATED]: '0x400', [SUCCESS]: '_x120 7200x120 14400x160' },
      { '2h': [], '6h': [] },
    ],
    ['a dump that stopped', 'dump', { [CREATED]: '0x400', [SUCCESS]: '_x60 3600x340' }, { '239m': [], '241m': [OLD] }],
    ['a dump that never succeeded', 'dump', { [CREATED]: '0x400' }, { '179m': [], '181m': [OLD] }],
    ['a dump that is not reported', 'dump', { up: '1x100' }, { '50m': [], '70m': [MISSING] }],
    [
      'a schedule whose Jobs replace each other',
      'br',
      { [at(0)]: '_x20 1200x99 stale', [at(2)]: '_x140 8400x99 stale', [at(4)]: '_x260 15600x140' },
      { '10m': [], '130m': [], '250m': [], '6h': [] },
    ],
    [
      'a schedule that stopped, without a gap after its last Job is deleted',
      'br',
      { [at(0)]: '_x20 1200x99 stale' },
      { '199m': [], '201m': [OLD], '299m': [OLD], '310m': [OLD, MISSING], '12h': [MISSING] },
    ],
    ['a schedule that starts no more Jobs', 'br', { [at(0)]: '_x20 1200x700' }, { '199m': [], '11h': [OLD] }],
    [
      'a schedule that never succeeded, beside others that do',
      'br',
      { [job('orders-br-2-1970-01-01t00-00-00')]: '0+60x400', [job('log-orders-br-log-start')]: '0+60x400' },
      { '179m': [], '181m': [MISSING] },
    ],
    [
      'a log backup that stalls',
      'br',
      { [LOG]: `0+${TSO_MINUTE}x60 ${60 * TSO_MINUTE}x100` },
      { '95m': [], '105m': [BEHIND] },
    ],
    ['a log backup that vanishes', 'br', { [LOG]: `0+${TSO_MINUTE}x60 stale` }, { '65m': [], '75m': [BEHIND] }],
  ])('%s', async (_, rule, series, firing) => {
    const { code, stdout, stderr } = await evaluate(`${rule}-alerts`, series, firing);
    expect(code, stdout + stderr).toBe(0);
  });

  it('fails on a wrong expectation, so the cases above can fail', async () => {
    expect((await evaluate('dump-alerts', { [CREATED]: '0x400' }, { '181m': [] })).code).toBe(1);
  });
});

describe('the other configuration', () => {
  const objects = synth(everything(Platform.generic()).app);

  it("has extra rules that Prometheus's parser accepts", async () => {
    const file = write('extra.rules.yml', one(objects, 'ConfigMap', 'all-monitor-rules').data['extra.rules.yml']);
    expect(await runOk(promtool, ['check', 'rules', file])).toContain('2 rules found');
  });

  // A static target stands in for a discovered pod. promtool only relabels it, and calls nothing.
  it("relabels a pod to its certificate's name and the labels of TiDB's dashboards", async () => {
    const [{ relabelings }] = one(objects, 'PodMonitor', 'metrics-tikv').spec.podMetricsEndpoints;
    const labels = {
      __meta_kubernetes_namespace: 'shop',
      __meta_kubernetes_pod_name: 'orders-tikv-1',
      __meta_kubernetes_pod_label_app_kubernetes_io_instance: 'orders',
      __meta_kubernetes_pod_label_app_kubernetes_io_component: 'tikv',
    };
    const job = {
      job_name: 'pods',
      static_configs: [{ targets: ['127.0.0.1:20160'], labels }],
      relabel_configs: relabelings.map(({ sourceLabels, targetLabel, ...rest }) => ({
        ...rest,
        source_labels: sourceLabels,
        target_label: targetLabel,
      })),
    };
    const file = write('prometheus.yml', { scrape_configs: [job] });
    const [target] = JSON.parse(await runOk(promtool, ['check', 'service-discovery', '--timeout=3s', file, 'pods']));
    expect(target.labels).toMatchObject({
      __address__: 'orders-tikv-1.orders-tikv-peer.shop:20180',
      tidb_cluster: 'shop-orders',
      cluster: 'orders',
      kubernetes_namespace: 'shop',
      component: 'tikv',
      job: 'tikv',
      instance: 'orders-tikv-1',
    });
    expect(one(objects, 'Certificate', 'orders-tikv-cluster-secret').spec.dnsNames).toContain(
      '*.orders-tikv-peer.shop',
    );
  });
});

describe('monitor-invalid and Prometheus agree', () => {
  let version;
  beforeAll(async () => {
    const { stdout, stderr } = await run(promtool, ['--version']);
    version = /\d+\.\d+\.\d+/.exec(stdout + stderr)?.[0];
  });

  const isRefused = (spec) =>
    checkManifests([monitor({ ...spec, prometheus: { version, ...spec.prometheus } })]).some(
      ({ finding }) => finding.rule === 'monitor-invalid',
    );

  it.each([
    ...['_a1', '1a', 'a-b', 'a.b'].map((name) => [
      { externalLabels: { [name]: 'x' } },
      { global: { external_labels: { [name]: 'x' } } },
    ]),
    ...['a', 'a:9093', 'http://a:9093', 'a:9093/'].map((target) => [
      { alertmanagerURL: target },
      { alerting: { alertmanagers: [{ static_configs: [{ targets: [target] }] }] } },
    ]),
    ...['keep', 'LabelDrop', 'remove'].map((action) => [
      { prometheus: { remoteWrite: [{ url: 'http://a', writeRelabelConfigs: [{ action }] }] } },
      { remote_write: [{ url: 'http://a', write_relabel_configs: [{ action }] }] },
    ]),
  ])('on %j', async (spec, config) => {
    const { code, stderr } = await run(promtool, ['check', 'config', write('trial.yml', config)]);
    expect(code !== 0, stderr).toBe(isRefused(spec));
  });

  // With no config file, Prometheus stops once it has read its flags.
  it.each<{ logLevel?: string; retentionTime?: string; commandOptions?: string[] }>([
    ...['warn', 'WARN', 'warning', 'trace'].map((logLevel) => ({ logLevel })),
    ...['1y2w', '2w1y', '1.5d', '15'].map((retentionTime) => ({ retentionTime })),
    ...[
      '--web.enable-lifecycle',
      '--no-web.enable-lifecycle',
      '--storage.tsdb.retention.time=1d',
      '--log.level=info',
    ].map((flag) => ({ commandOptions: [flag] })),
    { logLevel: 'info', commandOptions: ['--log.level=info'] },
  ])('on %j', async ({ logLevel, retentionTime = '1d', commandOptions = [] }) => {
    const { stderr } = await run(await program('prometheus'), [
      '--web.enable-lifecycle',
      '--web.listen-address=127.0.0.1:0',
      `--config.file=${sandbox.path('missing.yml')}`,
      `--storage.tsdb.retention.time=${retentionTime}`,
      ...(logLevel ? [`--log.level=${logLevel}`] : []),
      ...commandOptions,
    ]);
    const refused = isRefused({ prometheus: { logLevel, retentionTime, config: { commandOptions } } });
    expect(stderr).toMatch(refused ? /Error parsing command/ : /Error loading config/);
  });
});
