import type { PodAffinityTerm } from 'kubernetes-types/core/v1';
import { INSTANCE_LABEL } from '../../core/well-known';
import { inherited, type Member, type MemberOwner, membersOf, statefulMembersOf } from '../../model/cluster';
import { type ClusterComponent, MEMBER_KINDS } from '../../model/components';
import { componentLabels } from '../../model/names';
import { placesOfPods } from '../changes/placement';
import { isOpen } from '../general/placeholders';
import type { ObjectIndex } from '../object-index';
import { runsTidbScheduler } from '../operator/installation';
import { isSatisfiable, matches, type Requirement } from '../operator/selector';
import { at, onePerPath } from '../report';
import { defineRule, type Report } from '../rule';
import { apiSource, operatorDocs, operatorIssue, operatorSource } from '../sources';
import { runningMembersOf } from './containers';
import { copiesOf } from './replicas';

const HOSTNAME = 'kubernetes.io/hostname';

const hasScheduler = (index: ObjectIndex): boolean => index.all('Deployment').some(runsTidbScheduler);

export const schedulerNotInstalled = defineRule({
  id: 'scheduler-not-installed',
  severity: 'warning',
  summary: 'Pods are assigned to `tidb-scheduler`.',
  cause: "The operator's chart no longer installs that scheduler, and pods that name a missing one stay Pending.",
  fix: 'remove schedulerName, and spread the pods with topologySpreadConstraints.',
  sources: [operatorSource('charts/tidb-operator/values.yaml'), operatorIssue(4268)],
  kinds: MEMBER_KINDS,
  check: (object, { index }) =>
    onePerPath(
      membersOf(object)
        .map((member) => inherited(member, 'schedulerName'))
        .filter(({ value }) => value === 'tidb-scheduler' && !index.derive(hasScheduler))
        .map(({ path }) => at(path, 'is "tidb-scheduler". Unless that is installed, the pods stay Pending.')),
    ),
});

const hasOpenText = (terms: readonly Requirement[]): boolean =>
  terms.some(({ key, values = [] }) => isOpen(key) || values.some(isOpen));

/** Whether a term selects the pods of the component that has it. Undefined where that is not known. */
function selectsItself({ metadata }: MemberOwner, member: Member, term: PodAffinityTerm): boolean | undefined {
  const { labelSelector, namespaces, namespaceSelector } = term;
  if (!labelSelector) return false;
  const instance = metadata.labels?.[INSTANCE_LABEL] ?? metadata.name ?? '';
  const labels: Record<string, string> = {
    ...member.shared.labels,
    ...member.spec.labels,
    ...componentLabels(instance, member.name as ClusterComponent),
  };
  const terms = [
    ...Object.entries(labelSelector.matchLabels ?? {}).map(([key, value]) => ({
      key,
      operator: 'In',
      values: [value],
    })),
    ...(labelSelector.matchExpressions ?? []),
  ] as Requirement[];
  // Kubernetes acts on these from 1.31. A pod's name or index in `matchLabelKeys` selects no other pod.
  const mayNarrow = term.mismatchLabelKeys?.length || term.matchLabelKeys?.some((key) => key.includes('/pod-'));
  if (mayNarrow || hasOpenText(terms) || terms.some(({ key }) => isOpen(labels[key]))) {
    return undefined;
  }
  if (!matches(terms, labels)) return false;
  if (!namespaces?.length && !namespaceSelector) return true;
  if (!metadata.namespace || namespaceSelector || [namespaces, metadata.namespace].flat().some(isOpen))
    return undefined;
  return namespaces?.includes(metadata.namespace);
}

function repelsItself(object: MemberOwner, member: Member): boolean {
  const rules = inherited(member, 'affinity').value?.podAntiAffinity;
  const terms = [
    ...(rules?.requiredDuringSchedulingIgnoredDuringExecution ?? []),
    ...(rules?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(({ podAffinityTerm }) => podAffinityTerm),
  ];
  // An empty one is a choice.
  return rules !== undefined && (!terms[0] || terms.some((term) => selectsItself(object, member, term) !== false));
}

function* schedulingProblems(object: MemberOwner, member: Member): Iterable<Report> {
  const { path, spec, shared } = member;
  const affinity = inherited(member, 'affinity');
  if (!spec.replicas || !(affinity.value ?? spec.nodeSelector ?? shared.nodeSelector)) return;
  const places = placesOfPods(member) as readonly (readonly Requirement[])[];
  // The others are comparisons, or kubernetes-refuses-value reports them.
  const isPlain = ({ operator, values }: Requirement) =>
    (values?.length ? /^(Not)?In$/ : /^(Exists|DoesNotExist)$/).test(operator);
  if (!places.flat().every(isPlain) || (affinity.value?.nodeAffinity && places.some(hasOpenText))) return;
  const possible = places.filter(isSatisfiable);
  if (possible.length === 0) {
    const fix = "correct one of them. A component's nodeSelector is added to the cluster's.";
    yield at(`${affinity.path}.nodeAffinity`, 'and the nodeSelector together fit no node, so the pods stay Pending.', {
      fix,
    });
    return;
  }
  const apart = (affinity.value?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [])
    .filter((term) => selectsItself(object, member, term))
    .map(({ topologyKey }) => topologyKey);
  for (const key of inherited(member, 'hostNetwork').value ? [HOSTNAME, ...apart] : apart) {
    const named = possible.map((all) => all.find((term) => term.key === key && term.operator === 'In')?.values);
    const room = named.every(Boolean) ? new Set(named.flat()).size : Infinity;
    if (spec.replicas <= room) continue;
    yield at(
      `${path}.replicas`,
      `is ${spec.replicas}, but each pod needs a ${key} of its own, and they may use only ${room}.`,
    );
    return;
  }
}

/** A node label that one component both selects and tolerates is taken for a taint, which stops another that only selects it. */
function* taintProblems(object: MemberOwner): Iterable<Report> {
  const members = runningMembersOf(object);
  if (!members.some(({ spec }) => spec.tolerations)) return;
  const selects = ({ spec, shared }: Member, key: string) => spec.nodeSelector?.[key] ?? shared.nodeSelector?.[key];
  for (const member of members) {
    const own = (member.spec.tolerations?.length ? member.spec : member.shared).tolerations ?? [];
    const taint = members
      .flatMap((other) =>
        (other.spec.tolerations ?? []).filter(({ key = '', value }) => value && selects(other, key) === value),
      )
      .find(
        ({ key = '', value, effect }) =>
          effect !== 'PreferNoSchedule' &&
          selects(member, key) === value &&
          !own.some((one) => !one.key || one.key === key),
      );
    if (!taint || member.spec.replicas === 0) continue;
    const rest = `lacks ${taint.key}=${taint.value}, which another component needs on the same nodes, so its pods may stay Pending.`;
    yield at(`${member.path}.tolerations`, rest, { severity: 'warning', fix: 'add the toleration.' });
    return;
  }
}

export const placementImpossible = defineRule({
  id: 'placement-impossible',
  severity: 'error',
  summary: 'The placement rules of a component leave no node for its pods, or too few.',
  cause:
    "The pods stay Pending, and block every rollout. On the host's network, two pods of one component need two nodes.",
  fix: 'allow more nodes or zones, or spread the pods with topologySpreadConstraints instead.',
  sources: [apiSource('component_spec.go'), operatorIssue(4960)],
  kinds: ['TidbCluster', 'DMCluster'],
  check: (object) =>
    onePerPath([
      ...statefulMembersOf(object).flatMap((member) => [...schedulingProblems(object, member)]),
      ...taintProblems(object),
    ]),
});

export const replicasMayShareNode = defineRule({
  id: 'replicas-may-share-node',
  severity: 'warning',
  summary: 'Nothing keeps the members of a quorum on different nodes.',
  cause:
    'The operator adds no placement rule of its own, so losing one node can take a majority of PD or TiKV with it.',
  fix: 'add topologySpreadConstraints on kubernetes.io/hostname or on the zone, or a pod anti-affinity.',
  sources: [apiSource('component_spec.go'), operatorDocs('configure-a-tidb-cluster')],
  kinds: ['TidbCluster', 'DMCluster'],
  *check(object, { index }) {
    // With one copy of the data, no placement survives the loss of a node.
    if (object.kind === 'TidbCluster' && copiesOf(index, object) === 1) return;
    const [first, second] = membersOf(object).filter((member) => {
      const { name, spec, shared } = member;
      if (!['pd', 'tikv', 'dm-master'].includes(name) || (spec.replicas ?? 0) < 2) return false;
      const isSpread = spec.topologySpreadConstraints?.length || shared.topologySpreadConstraints?.length;
      // On the node's network, the ports keep the pods apart; and another scheduler may have rules of its own.
      const isKeptApart =
        repelsItself(object, member) ||
        inherited(member, 'hostNetwork').value ||
        (inherited(member, 'schedulerName').value || 'default-scheduler') !== 'default-scheduler';
      return !isSpread && !isKeptApart;
    });
    if (!first) return;
    const pods = second ? `the pods of ${first.name} and ${second.name}` : `${first.spec.replicas} pods`;
    const rest = `is not set, nor is an anti-affinity that selects them, so all ${pods} may run on one node.`;
    yield at(`${second ? 'spec' : first.path}.topologySpreadConstraints`, rest);
  },
});
