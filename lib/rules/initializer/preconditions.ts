import { show } from '../../core/errors';
import { memberName } from '../../model/names';
import { clusterAt } from '../cluster/family';
import { isOpen } from '../general/placeholders';
import { at } from '../report';
import { defineRule } from '../rule';
import { memberSource, operatorDocs } from '../sources';
import { initializersOf, setsRootPassword } from './reading';

const SOURCES = [
  memberSource('tidb_init_manager.go'),
  memberSource('startscript/v1/template.go'),
  operatorDocs('initialize-a-cluster'),
];

export const initializerCannotRun = defineRule({
  id: 'initializer-cannot-run',
  severity: 'error',
  summary: 'An initializer cannot reach its cluster, or cannot log in to it.',
  cause:
    "Its Job is named after the cluster, runs in the initializer's namespace, and logs in to the Service " +
    '`CLUSTER-tidb` as root with no password. That Service exists only when `tidb.service` is set.',
  fix: "keep one initializer for a cluster, in the cluster's namespace.",
  sources: [...SOURCES, operatorDocs('deploy-cluster-on-arm64')],
  kinds: ['TidbInitializer'],
  *check(initializer, { index }) {
    const { metadata, spec } = initializer;
    const { name, namespace } = spec.cluster;
    if (
      namespace &&
      metadata.namespace &&
      namespace !== metadata.namespace &&
      ![namespace, metadata.namespace].some(isOpen)
    ) {
      const rest = `is ${show(namespace)}, but the operator looks for the cluster in ${show(metadata.namespace)}.`;
      yield at('spec.cluster.namespace', rest, { fix: "move the initializer to the cluster's namespace." });
    }
    const first = initializersOf(index, metadata.namespace, name)[0]?.metadata.name;
    if (first !== metadata.name) {
      const rest = `is ${show(name)}, as in the initializer ${show(first ?? '')}. They share one Job, so only one runs.`;
      yield at('spec.cluster.name', rest, { fix: 'merge the two.' });
    }
    if (
      /^(docker\.io\/)?tnir\/mysqlclient\b/.test(spec.image) &&
      spec.nodeSelector?.['kubernetes.io/arch'] === 'arm64'
    ) {
      yield at('spec.image', `is ${show(spec.image)}, which is not known to have a build for ARM.`, {
        severity: 'warning',
        fix: 'use an image built for arm64.',
      });
    }
    if (/^(docker\.io\/)?((library\/)?(mysql|mariadb|busybox|alpine|python)|pingcap\/tidb)([:@]|$)/.test(spec.image)) {
      const fix = 'use an image with Python and its package mysqlclient, such as tnir/mysqlclient.';
      yield at('spec.image', `is ${show(spec.image)}, in which the Job's script cannot import MySQLdb.`, { fix });
    }
    const cluster = clusterAt(index, initializer, { name });
    if (!cluster) return;
    const { tidb } = cluster.spec;
    if (!tidb || !(tidb.service || index.get('Service', metadata.namespace, memberName(name, 'tidb')))) {
      const fix = 'set tidb.service on the cluster, if only to { type: ClusterIP }.';
      yield at('spec.cluster', `names ${show(name)}, which has no TiDB Service to log in to.`, { fix });
    } else if (tidb.initializer?.createPassword) {
      const fix = 'remove tidb.initializer.createPassword from the cluster.';
      yield at('spec.cluster', `names ${show(name)}, whose createPassword locks the Job out, or is locked out by it.`, {
        fix,
      });
    }
  },
});

export const initializerSkipsRoot = defineRule({
  id: 'initializer-skips-root',
  severity: 'warning',
  summary: "An initializer's password Secret has no key `root`.",
  cause: 'Each key is a user name. A key such as `password` makes a user of that name, and root stays open.',
  fix: "put root's password under the key root.",
  sources: SOURCES,
  kinds: ['TidbInitializer'],
  *check(initializer, { index }) {
    const { passwordSecret } = initializer.spec;
    if (!passwordSecret || setsRootPassword(index, initializer)) return;
    yield at('spec.passwordSecret', `is ${show(passwordSecret)}, which has no key "root", so root gets no password.`);
  },
});
