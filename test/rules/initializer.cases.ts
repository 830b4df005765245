import type { RuleCases } from './support/cases';
import { cluster, initializer, object, secret } from './support/fixtures';

const open = (tidb = {}) => cluster({ tidb: { initializer: undefined, ...tidb } });
const each = (texts, more = {}) =>
  Object.fromEntries(texts.map((initSql) => [JSON.stringify(initSql), { objects: initializer({ initSql }), ...more }]));

export default {
  'init-sql-spans-lines': {
    fails: {
      ...each(
        [
          'CREATE TABLE a (\n  id INT\n);',
          "GRANT ALL ON a.*\n  TO 'b';",
          "CREATE USER a\r\nIDENTIFIED BY 'b';",
          'UPDATE a\nSET b = 1;',
          'INSERT INTO a (b)\nSELECT 1;',
          "INSERT INTO a VALUES ('one\ntwo');",
          'INSERT INTO a VALUES (1),\n(2);',
          'CREATE VIEW a AS\nSELECT 1;',
          '/* a\nnote */',
          'CREATE DATABASE\n  shop;',
          "CREATE USER\n  'app';",
          'SET GLOBAL\n  tidb_gc_life_time = 1;',
          'CREATE TABLE a (id INT)\nSHARD_ROW_ID_BITS = 4;',
        ],
        { path: 'spec.initSql' },
      ),
      ...each(['${INIT_SQL}', 'USE a;\n$GRANTS'], { path: 'spec.initSql', severity: 'warning' }),
      ...each(['${GRANTS}\nUPDATE a\nSET b = 1;'], { path: 'spec.initSql', says: 'line 2' }),
      'a ConfigMap': {
        objects: [
          initializer({ initSqlConfigMap: 'sql' }),
          object('v1', 'ConfigMap', 'sql', { data: { 'init-sql': 'USE a;\nCREATE TABLE b (\n);' } }),
        ],
        path: 'spec.initSqlConfigMap',
        says: 'line 2',
      },
    },
    passes: each([
      'CREATE DATABASE a\nCREATE DATABASE b\n',
      // TiDB, unlike MySQL, answers an empty query with OK.
      "CREATE DATABASE a; -- it's (new\n\n# note\nUSE a; SET GLOBAL b = ON",
      "INSERT INTO `a(` VALUES ('it''s (', \"\\\"\", '--');",
      "CREATE USER 'a' IDENTIFIED BY 'b'",
    ]),
  },
  'initializer-cannot-run': {
    fails: {
      'another namespace': {
        objects: initializer({ cluster: { namespace: 'other' } }),
        path: 'spec.cluster.namespace',
      },
      'two for one cluster': {
        objects: [initializer(), initializer({}, { name: 'second' })],
        path: 'spec.cluster.name',
      },
      'no Service': {
        objects: [open({ service: undefined }), initializer()],
        path: 'spec.cluster',
        says: 'tidb.service',
      },
      'createPassword as well': { objects: [cluster(), initializer()], path: 'spec.cluster', says: 'createPassword' },
      'the usual image on ARM': {
        objects: initializer({ image: 'tnir/mysqlclient', nodeSelector: { 'kubernetes.io/arch': 'arm64' } }),
        path: 'spec.image',
        severity: 'warning',
      },
    },
    passes: { 'one beside its cluster': { objects: [open(), initializer({ cluster: { namespace: 'shop' } })] } },
  },
  'initializer-skips-root': {
    fails: {
      'a key named password': {
        objects: [initializer(), secret('passwords', ['password'])],
        path: 'spec.passwordSecret',
      },
    },
    passes: {
      'a key named root': { objects: [initializer(), secret('passwords', ['root'])] },
      'an unseen Secret': { objects: initializer() },
    },
  },
} satisfies RuleCases;
