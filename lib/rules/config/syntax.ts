import { isNextGen } from '../../api/settings/setting';
import { show } from '../../core/errors';
import { hasToken } from '../../core/tokens';
import { TomlFloat } from '../../core/toml';
import { isBelow } from '../../core/version';
import { MEMBER_KINDS } from '../../model/components';
import { memberName } from '../../model/names';
import { isOpen, isPlaceholder } from '../general/placeholders';
import { at } from '../report';
import { defineRule } from '../rule';
import { apiSource, memberSource, operatorIssue, operatorSource, VALIDATION_SOURCE } from '../sources';
import { configFilesOf, isCertain, isMisfit, setting } from './files';
import { faultsOf } from './survey';

export const configMissing = defineRule({
  id: 'config-missing',
  severity: 'error',
  summary: 'PD, TiKV or TiDB has no `config` field.',
  cause:
    'Without the field the operator makes no ConfigMap, yet the pods mount one, since it also holds their start ' +
    'script. They stay in ContainerCreating.',
  fix: 'add `config: ""`, even if there is nothing to set.',
  sources: [memberSource('tidb_member_manager.go'), operatorIssue(5739), operatorIssue(3827)],
  kinds: ['TidbCluster'],
  *check({ metadata, spec }, { index }) {
    for (const name of ['pd', 'tikv', 'tidb'] as const) {
      const member = spec[name];
      if (member === undefined || member.config !== undefined || member.replicas === 0) continue;
      // The old Helm chart brought ConfigMaps of its own.
      if (index.get('ConfigMap', metadata.namespace, memberName(metadata.name, name))) continue;
      yield at(`spec.${name}.config`, 'is not set, so the ConfigMap that the pods mount is never made.');
    }
  },
});

export const configUnreadable = defineRule({
  id: 'config-unreadable',
  severity: 'error',
  summary: 'A `config` is TOML that the operator cannot parse, or an object with a value of the wrong type.',
  cause:
    'The operator parses TOML 0.4, which has no dotted keys, lists of mixed types, hexadecimal numbers, `inf` or ' +
    'times without a date. It does so while listing objects, so one such text stalls every cluster that it manages. ' +
    'It is a warning where a placeholder stands outside quotes, or for such a value.',
  fix: 'use [table] headers, plain keys and lists of one type.',
  sources: [operatorSource('go.mod'), apiSource('tidb_config_wraper.go'), operatorIssue(5736), operatorIssue(4065)],
  kinds: MEMBER_KINDS,
  *check(object, { index }) {
    const consequence = `The operator cannot parse that, and would stop managing every ${object.kind}.`;
    for (const file of configFilesOf(index, object)) {
      const { path, raw, settings, problem } = file;
      for (const { key, value, needs } of file.misfits ?? []) {
        if (needs === undefined) continue;
        const fix = `give ${needs}, or write the settings as TOML text.`;
        const severity = isPlaceholder(value) ? 'warning' : 'error';
        yield at(path, `is an object in which ${key} has the wrong type. ${consequence}`, { fix, severity });
      }
      // A token outside quotes stands for TOML that is not known yet.
      if (problem === undefined || (hasToken(raw) && Object.keys(settings).length === 0)) continue;
      const isTemplate = String(raw)
        .match(/^[^"'#\n]+/gm)
        ?.some(isPlaceholder);
      yield at(path, `${problem.reason}. ${consequence}`, {
        fix: problem.fix,
        severity: isTemplate ? 'warning' : 'error',
      });
    }
  },
});

/** Older releases of TiDB have a decoder that refuses an integer for these. */
const TIDB_FLOATS = [
  'performance.feedback-probability',
  'performance.pseudo-estimate-ratio',
  'prepared-plan-cache.memory-guard-ratio',
  'tikv-client.copr-cache.capacity-mb',
  'tikv-client.copr-cache.admission-max-result-mb',
];

export const configFloatExpected = defineRule({
  id: 'config-float-expected',
  severity: 'error',
  summary: 'A setting that takes a float is given something else.',
  cause:
    'In TOML, `1` and `1.0` have different types. The operator ignores a cluster whose TiFlash `flash.overlap_threshold` ' +
    'is not a float from 0 to 1. PD exits on an integer, and TiDB below v7 may, which is a warning.',
  fix: 'write the number with a decimal point, as in 1.0.',
  sources: [VALIDATION_SOURCE, 'https://github.com/pingcap/tidb/issues/31227', operatorIssue(3303)],
  kinds: ['TidbCluster'],
  *check(cluster, { index }) {
    for (const file of configFilesOf(index, cluster)) {
      // In an object, the operator's own types turn a whole number into a float.
      const isText = typeof file.raw === 'string';
      const given = file.program === 'tiflash' ? setting(file, 'flash.overlap_threshold') : undefined;
      if (given !== undefined && !isOpen(given) && !isMisfit(file, 'flash.overlap_threshold')) {
        const value = given instanceof TomlFloat ? given.value : given;
        const inRange = typeof value === 'number' && value >= 0 && value <= 1;
        if (!inRange || (isText && Number.isInteger(given))) {
          const what = `sets flash.overlap_threshold to ${show(value)}, not a float from 0.0 to 1.0`;
          yield at(file.path, `${what}, so the operator ignores the whole cluster.`);
        }
      }
      if (!isText) continue;
      for (const { kind, key, value } of file.program === 'pd' && !isNextGen(file.version)
        ? faultsOf(index, file)
        : []) {
        if (kind !== 'whole') continue;
        const rest = `sets ${key.join('.')} to the integer ${show(value)}, where PD takes only a float.`;
        yield at(file.path, rest, {
          fix: `write ${show(value)}.0.`,
          severity: isCertain(file) ? 'error' : 'warning',
        });
      }
      for (const key of file.program === 'tidb' && isBelow(file.version, 'v7.0.0') ? TIDB_FLOATS : []) {
        const value = setting(file, key);
        if (!Number.isInteger(value)) continue;
        const rest = `sets ${key} to the integer ${show(value)}, on which a release this old may exit.`;
        const fix = 'write it with a decimal point. In an object given to a construct, use `float(1)`.';
        yield at(file.path, rest, { severity: 'warning', fix });
      }
    }
  },
});
