import { MEMBER_KINDS } from '../../model/components';
import { at, listed } from '../report';
import { defineRule } from '../rule';
import { apiSource, operatorIssue } from '../sources';
import { configFilesOf } from './files';
import { meansTheSameAsText } from './same-as-text';

export const configObjectLosesKeys = defineRule({
  id: 'config-object-loses-keys',
  severity: 'error',
  summary: 'A `config` is written as an object, which the operator reads through a list of keys frozen years ago.',
  cause:
    'A key that is not on that list vanishes without a message, and a listed key with a value of another type stops ' +
    'the operator from decoding any cluster. TOML text is passed on whole. It is an error where a key is known to ' +
    'be lost, and a warning where the object is not known to give the same file as text would.',
  fix: 'write the same settings as TOML text: `config: |`, then [section] headers and `key = value` lines.',
  sources: [apiSource('tidb_config_wraper.go'), apiSource('pd_config.go'), operatorIssue(4532)],
  kinds: MEMBER_KINDS,
  *check(object, { index }) {
    for (const { path, program, raw, misfits } of configFilesOf(index, object)) {
      if (misfits === undefined || typeof raw === 'string') continue;
      const lost = misfits.flatMap(({ key, needs }) => (needs ? [] : [key]));
      if (lost.length > 0) yield at(path, `is an object, so the operator silently drops ${listed(lost)}.`);
      else if (misfits.length === 0 && !meansTheSameAsText(program, raw)) {
        yield at(path, 'is an object, so the operator may silently drop or rename its keys.', { severity: 'warning' });
      }
    }
  },
});
