import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { withFloats } from '../../lib/api/settings/floats';
import { childOf, isRemoved, rootOf, type Setting } from '../../lib/api/settings/setting';
import { float, toTable } from '../../lib/core/toml';
import { renderToml } from '../../lib/core/toml-writer';
import { checkManifests } from '../../lib/rules/engine';
import { branchesOf } from '../../lib/rules/config/survey';
import { cluster } from '../rules/support/fixtures';
import { freePort, program, run } from './harness';
import { goModuleFolder } from './harness/installers';

/** The release that the harness's commit of PD led to. */
const VERSION = 'v8.1.0';

const folder = mkdtempSync(join(tmpdir(), 'pd-settings-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function pd(text: string, ...flags: string[]) {
  writeFileSync(join(folder, 'pd.toml'), text);
  const args = ['--config=pd.toml', '--name=pd', ...flags];
  const { code, stdout, stderr } = await run(await program('pd-server'), args, { cwd: folder, timeoutMs: 60_000 });
  return { code, output: stdout + stderr };
}

/** It exits with 0 whatever it finds. The flags are those of the operator's that can clash with a key. */
async function verdictOfPd(text: string) {
  const member = /^initial-cluster =/m.test(text)
    ? '--join=http://127.0.0.1:1'
    : '--initial-cluster=pd=http://127.0.0.1:1';
  const { output } = await pd(text, '--config-check', '--data-dir=/var/lib/pd', member);
  if (output.includes('Config contains undefined item')) return { verdict: 'unknown key', output };
  return { verdict: /config check successful|pd\.toml is deprecated/.test(output) ? 'fine' : 'refused', output };
}

function findingsIn(config: string) {
  return checkManifests([cluster({ pd: { replicas: 3, version: VERSION, config } })])
    .map(({ finding }) => finding)
    .filter(({ path, rule }) => path === 'spec.pd.config' && rule.startsWith('config-'));
}

/** What PD checks only after the point at which `--config-check` returns. This commit never reads `log.level`. */
const CHECKED_LATER = {
  '[log]\nformat = "console"': 'unsupport log format',
  'auto-compaction-mode = "hourly"': 'unknown auto-compaction-mode',
  '[security.encryption]\ndata-encryption-method = "aes"': 'unknown method',
  '[security.encryption.master-key]\ntype = "vault"': 'unrecognized encryption master key type',
  'election-interval = "2s"': 'at least as 5 times',
  'election-interval = "1m"': 'is too long',
  'tick-interval = "100us"': 'must be >0',
  'auto-compaction-retention = "1d"': 'error parsing CompactionRetention',
  'initial-cluster-state = "old"': 'unexpected clusterState',
  'lease = -1': 'non-positive interval',
  'max-request-bytes = 0': 'request is too large',
  'quota-backend-bytes = "16KiB"': 'database space exceeded',
  '[security]\ncert-path = "tls.crt"': 'must both be present',
  '[security.encryption]\ndata-key-rotation-period = "-1h"': 'unrecognized encryption master key type',
};
/** The findings on those keys, unless for a type or unit that the check refuses too. */
const LATER = new RegExp(
  [
    '(log.level|log.format|compaction-(mode|retention)|encryption-method|master-key.type|cluster-state) to "',
    '(security.cert-path|security.key-path) to "',
    'election-interval (at|to "(30m|1h30m))',
    'lease to -1,|max-request-bytes to \\d+,|quota-backend-bytes to 1024,',
  ].join('|'),
);

async function disagreement(text: string) {
  const [{ verdict, output }, findings] = [await verdictOfPd(text), findingsIn(text)];
  const isRefused = findings.some(({ severity, message }) => severity === 'error' && !LATER.test(message));
  const isUnknown = findings.some(({ rule }) => rule === 'config-unknown-key');
  const ours = isRefused ? 'refused' : isUnknown ? 'unknown key' : 'fine';
  seen[verdict] += 1;
  return ours === verdict ? [] : [{ text, ours, output }];
}
const seen = { fine: 0, refused: 0, 'unknown key': 0 };

function keysOf(section: Setting, prefix = ''): [string, Setting][] {
  return Object.keys(section.schema.properties ?? {}).flatMap((name) => {
    const setting = childOf(section, name)!;
    return [[prefix + name, setting], ...keysOf(setting, `${prefix}${name}.`)];
  });
}

/** `allowed-common-names` reports on one key, and a key that takes no value has a case below. */
const KEYS = keysOf(rootOf('pd')!).filter(
  ([key, setting]) =>
    key !== 'security.cert-allowed-cn' && setting.schema.type !== 'never' && !isRemoved(setting, VERSION),
);

const BY_TYPE = {
  boolean: [true, false],
  string: ['zone', '', 'auto', 'http://127.0.0.1:9090', '/var/lib/pd/logs/pd.log'],
  integer: [0, 1, 3, 30, -1],
  unsigned: [0, 1, 3, 30, -1],
  float: [float(0), 0.5, 0.75, 0.9, float(1), float(80), -0.5, 1],
  'go-duration': ['30s', '30m', '1h30m', '1d', '30', 30, 0, '30 s'],
  'pd-size': ['8GiB', '8Gi', '8 gb', '1.5T', 1024, '8 gigs', '-1GB', '1e3'],
  array: [['zone', 'host'], ['a b'], [], [1], [{ type: 'label' }]],
  object: [{}, { 1: { 'add-peer': float(5) } }, { zone: 'a' }],
};
const ANY = Object.values(BY_TYPE).flat();

const fitting = ({ schema }: Setting) => schema.enum ?? BY_TYPE[schema.format ?? schema.type] ?? ANY;
const textOf = (entries) => renderToml(toTable('', 'config', Object.fromEntries(entries)));

async function expectAgreement(texts: string[]) {
  const found = [];
  for (const text of new Set(texts)) found.push(...(await disagreement(text)));
  expect(found).toEqual([]);
}

test('for each key, with a value of its own kind and one of any kind, our verdict is that of --config-check', async () => {
  const texts = KEYS.flatMap(([key, setting], seed) =>
    [fitting(setting), ANY].flatMap((values) =>
      fc.sample(fc.constantFrom(...values), { seed, numRuns: 1 }).map((value) => textOf([[key, value]])),
    ),
  );
  await expectAgreement(texts);
  expect(Math.min(seen.fine, seen.refused)).toBeGreaterThan(80);
}, 600_000);

test('so it is for every fixed word, which a sample could miss', async () => {
  const wordsOf = (setting: Setting) => branchesOf(setting).flatMap(({ schema }) => schema.enum ?? []);
  const texts = KEYS.flatMap(([key, setting]) => wordsOf(setting).map((word) => textOf([[key, word]])));
  expect(texts.join()).toContain('"marker"');
  await expectAgreement(texts);
});

test('so it is for several keys at once, some of them misspelt', async () => {
  const entry = fc
    .constantFrom(...KEYS.filter(([, { schema }]) => schema.type !== 'object'))
    .chain(([key, setting]) =>
      fc.tuple(fc.constantFrom(key, key, key, key.slice(0, -1)), fc.constantFrom(...fitting(setting))),
    );
  await expectAgreement(
    fc.sample(fc.array(entry, { minLength: 2, maxLength: 4 }), { seed: 1, numRuns: 120 }).map(textOf),
  );
  expect(seen['unknown key']).toBeGreaterThan(20);
});

test('so it is for the keys that PD compares with each other, or cannot read', async () => {
  const pairs = (first: string, second: string, values, others = values) =>
    values.flatMap((a) =>
      others.map((b) =>
        textOf([
          [first, a],
          [second, b],
        ]),
      ),
    );
  await expectAgreement([
    'cluster-version = "8.1.0"',
    ...pairs('schedule.low-space-ratio', 'schedule.high-space-ratio', [undefined, float(0), 0.6, 0.9]),
    ...pairs('schedule.enable-make-up-replica', 'schedule.disable-make-up-replica', [true, false]),
    ...pairs(
      'replication.isolation-level',
      'replication.location-labels',
      ['', 'zone'],
      [undefined, ['zone'], ['host']],
    ),
  ]);
});

test.each(Object.entries(CHECKED_LATER))(
  'PD passes its own check of %j, and then exits, as we say',
  async (text, why) => {
    expect(findingsIn(text).map(({ severity }) => severity)).toEqual(['error']);
    expect((await verdictOfPd(text)).verdict).toBe('fine');
    rmSync(join(folder, 'data'), { recursive: true, force: true });
    const urls = [
      `--client-urls=http://127.0.0.1:${await freePort()}`,
      `--peer-urls=http://127.0.0.1:${await freePort()}`,
    ];
    expect(await pd(text, '--data-dir=data', ...urls)).toMatchObject({ code: 1, output: expect.stringContaining(why) });
  },
);

test('PD takes every float that a construct is given as a whole number', async () => {
  const keys = KEYS.filter(([key, { schema }]) => schema.format === 'float' && !key.includes('high-space'));
  const table = toTable('', 'config', Object.fromEntries(keys.map(([key]) => [key, 1])));
  expect((await verdictOfPd(renderToml(table))).verdict).toBe('refused');
  expect((await verdictOfPd(renderToml(withFloats('pd', 'v8.5.5', table)))).verdict).toBe('fine');
});

test("PD's sample file has no error, with each of its commented settings too", async () => {
  const sample = readFileSync(join(await goModuleFolder('pd', 'github.com/tikv/pd'), 'conf/config.toml'), 'utf8');
  // Which member joins which is the operator's to say.
  const text = sample.replace(/^# (?!initial-cluster =|join =)(\[|[\w-]+ = )/gm, '$1');
  expect(text.match(/^[\w-]+ = /gm)!.length).toBeGreaterThan(40);
  expect(findingsIn(text).filter(({ severity }) => severity === 'error')).toEqual([]);
  await expectAgreement([text]);
});
