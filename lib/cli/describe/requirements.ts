import { groupOf, type Manifest } from '../../core/manifest';
import { isPlainObject, valueAt } from '../../core/objects';
import { claimsOf } from '../../model/claims';
import { membersOf, type Stateful } from '../../model/cluster';
import { isStateful } from '../../model/components';
import { ADD_ON_OF_GROUP, ADD_ON_OF_PROVISIONER } from '../../rules/add-ons';
import { qualified, titleOf, titleOfObject } from '../../rules/finding';
import { koperators, watches } from '../../rules/kafka/operator';
import { kindOf, typeDefinedBy, typeOf } from '../../model/kinds';
import type { ObjectIndex } from '../../rules/object-index';
import { operatorsOf } from '../../rules/operator/installation';
import { secretsMadeBy, secretsNeededBy } from '../../rules/secret-needs';
import type { Requirement } from './description';
import { exposureOf } from './exposure';
import { textAt } from './fields';

/** The Secrets that something needs and nothing in the set makes. */
export function missingSecrets(index: ObjectIndex): Requirement[] {
  const inNamespace = ({ metadata: { namespace } }: Manifest, name: string): string => qualified({ namespace, name });
  const made = new Set(
    index.objects.flatMap((object) => secretsMadeBy(object).map((name) => inNamespace(object, name))),
  );
  const needs = index.objects.flatMap((object) => neededBy(object, secretsNeededBy(object, index)));
  return gather(needs.filter(([name]) => !made.has(name)));
}

/** The operators, CRDs, storage classes and controllers that the set relies on and does not bring. */
export function missingAddOns(index: ObjectIndex): Requirement[] {
  const kafkaOperators = index.derive(koperators);
  const crds = new Set(index.all('CustomResourceDefinition').map(typeDefinedBy));
  const needsOf = (object: Manifest): (string | false | undefined)[] => {
    const group = groupOf(object);
    const lacksCrd = !crds.has(typeOf(object));
    const classes = storageClassesOf(object).filter((name) => !index.get('StorageClass', undefined, name));
    const provisioner = kindOf(object) === 'StorageClass' ? textAt(object, 'provisioner') : undefined;
    return [
      group === 'pingcap.com' && operatorsOf(index, object).length === 0 && 'TiDB Operator',
      group === 'pingcap.com' && lacksCrd && "TiDB Operator's CRDs",
      group === 'kafka.banzaicloud.io' && !kafkaOperators.some((one) => watches(one, object)) && 'koperator',
      group === 'kafka.banzaicloud.io' && lacksCrd && "koperator's CRDs",
      kindOf(object) === 'KafkaCluster' && !valueAt(object.spec, ['kRaft']) && 'ZooKeeper',
      lacksCrd && ADD_ON_OF_GROUP.get(group),
      provisioner !== 'kubernetes.io/no-provisioner' &&
        provisioner &&
        (ADD_ON_OF_PROVISIONER.get(provisioner) ?? `the provisioner ${provisioner}`),
      ...classes.map((name) => (name === undefined ? 'a default storage class' : `the storage class ${name}`)),
    ];
  };
  return gather([
    ...index.objects.flatMap((object) => neededBy(object, needsOf(object))),
    ...exposureOf(index)
      .filter(({ type }) => type !== 'NodePort')
      .map(
        (way) =>
          [way.type === 'Ingress' ? 'an ingress controller' : 'a load balancer controller', titleOf(way)] as const,
      ),
  ]);
}

/** The class of each claim that an object makes. Undefined stands for the default class. */
function storageClassesOf(object: Manifest): (string | undefined)[] {
  if (isStateful(kindOf(object))) {
    return membersOf(object as Stateful).flatMap((member) => [
      ...claimsOf(member).flatMap(({ size, className }) => (size === undefined || className === '' ? [] : [className])),
      ...classesIn(member.spec.additionalVolumes),
    ]);
  }
  const makesClaims = /^(KafkaCluster|StatefulSet|PersistentVolumeClaim)$/.test(object.kind);
  return makesClaims && !textAt(object.spec, 'volumeName') ? classesIn(object.spec) : [];
}

/** The classes of the claim specs anywhere in a value. */
function classesIn(value: unknown, outer?: string): (string | undefined)[] {
  if (Array.isArray(value)) return value.flatMap((item) => classesIn(item, outer));
  if (!isPlainObject(value)) return [];
  const own = typeof value.storageClassName === 'string' ? value.storageClassName : outer;
  const isClaim = valueAt(value, ['requests', 'storage']) !== undefined && own !== '';
  return [...(isClaim ? [own] : []), ...Object.values(value).flatMap((field) => classesIn(field, own))];
}

type Need = readonly [name: string, by: string];

export function neededBy(object: Manifest, names: readonly (string | false | undefined)[]): Need[] {
  return names.flatMap((name) => (name ? [[name, titleOfObject(object)] as const] : []));
}

export function gather(needs: readonly Need[]): Requirement[] {
  const users = new Map<string, Set<string>>();
  for (const [name, by] of needs) users.set(name, (users.get(name) ?? new Set<string>()).add(by));
  return [...users.keys()].sort().map((name) => ({ name, neededBy: [...(users.get(name) ?? [])] }));
}
