/** What TiDB checks at start, beyond the type and range of each key. */
import { TomlFloat } from '../../core/toml';
import { inherited } from '../../model/cluster';
import { type Conditions, conditionsFor, conflictsIn, type Reading } from './conditions';
import type { ConfigFile, Conflict } from './files';

const KEEPALIVE = 'tikv-client.grpc-keepalive-timeout';
const CACHE = 'tikv-client.copr-cache';

const isFloat = (value: unknown) =>
  value instanceof TomlFloat || (typeof value === 'number' && !Number.isInteger(value));
const isNetwork = (text: string) =>
  /^((\d+\.){3}\d+(\/([12]?\d|3[0-2]))?|[\da-f]*:[\da-f:.]+(\/\d+)?)$/i.test(text.trim());
const autoscales = (v: Reading) => v.value('disaggregated-tiflash') === true && v.value('use-autoscaler') === true;

function runsAsRoot({ member }: ConfigFile): boolean {
  return !(member.spec.securityContext?.runAsUser ?? inherited(member, 'podSecurityContext').value?.runAsUser);
}

const CONDITIONS: Conditions = {
  log: () => [[(v) => v.before('v8.5.6') && /^warning$/i.test(String(v.value('log.level'))), 'write "warn".']],
  security: () => [
    [
      (v) => v.value('security.skip-grant-table') === true && !runsAsRoot(v.file),
      'run TiDB as the user 0 for as long as it skips the grant table.',
    ],
  ],
  performance: () => [
    [
      (v) => v.before('v8.2.0') && v.number('performance.stats-load-concurrency') === 0,
      'give at least 1. 0 needs v8.2.',
    ],
  ],
  'tikv-client': () => [
    [(v) => v.before('v8.4.0') && isFloat(v.value(KEEPALIVE)), 'give whole seconds. A fraction needs v8.4.'],
    [(v) => !v.before('v8.4.0') && v.number(KEEPALIVE) < 0.05, 'give at least 0.05.'],
    [(v) => v.number(`${CACHE}.capacity-mb`) < 0, 'give 0 to turn the cache off.', 'maybe'],
    [
      (v) => v.number(`${CACHE}.admission-max-result-mb`) === 0 && v.number(`${CACHE}.capacity-mb`, 1000) > 0,
      'give more than 0, or set capacity-mb to 0 to turn the cache off.',
    ],
  ],
  'pd-client': () => [[(v) => v.number('pd-client.pd-server-timeout') === 0, 'give at least 1.', 'maybe']],
  'isolation-read': () => [[(v) => v.length('isolation-read.engines') === 0, 'name at least one engine.']],
  'use-autoscaler': () => [
    [(v) => autoscales(v) && v.value('autoscaler-addr') === '', "give the autoscaler's address."],
    [
      (v) => autoscales(v) && !/^(aws|gcp|mock)$/.test(String(v.value('autoscaler-type', 'aws'))),
      'give "aws" or "gcp".',
    ],
  ],
  'proxy-protocol': () => [
    [
      (v) => {
        const networks = v.value('proxy-protocol.networks');
        return typeof networks === 'string' && !/^\*?$/.test(networks) && !networks.split(',').every(isNetwork);
      },
      'give "*" alone, or addresses and CIDR ranges with commas between them.',
    ],
  ],
};

export function tidbConflicts(file: ConfigFile): Iterable<Conflict> {
  return conflictsIn(file, conditionsFor(file, CONDITIONS));
}
