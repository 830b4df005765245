import { show } from '../../core/errors';
import { groupOf, isClusterScoped } from '../../core/manifest';
import { isLabelKey, isLabelValue, nameProblem, type NameStyle } from '../../core/names';
import { isPlainObject, joinPath, valueAt } from '../../core/objects';
import { parseQuantity } from '../../core/quantity';
import { kindOf } from '../../model/kinds';
import { at } from '../report';
import type { Report, Rule } from '../rule';
import { isOpen } from './placeholders';

type Path = readonly (string | number)[];
type Check = (value: unknown, path: Path) => Iterable<Report>;

const WORD_FIX = 'use at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end';

const isText = (value: unknown): value is string => typeof value === 'string' && !isOpen(value);
const bad = (path: Path, value: unknown, what: string, fix: string): Report =>
  at(joinPath(path), `is ${show(value)}, which is not ${what}.`, { fix });

const mapOf = (what: 'label' | 'annotation'): Check =>
  function* (map, path) {
    for (const [key, value] of isPlainObject(map) ? Object.entries(map) : []) {
      if (!isLabelKey(what === 'label' ? key : key.toLowerCase()) && !isOpen(key)) {
        const fix = `${WORD_FIX}, after an optional prefix such as "example.com/".`;
        yield at(joinPath([...path, key]), `has a key that no ${what} can have.`, { fix });
      } else if (what === 'label' && isText(value) && !isLabelValue(value)) {
        yield bad([...path, key], value, 'a label value', `${WORD_FIX}.`);
      }
    }
  };

const nameIn = (style: NameStyle, what: string): Check =>
  function* (name, path) {
    const problem = isText(name) && name !== '' ? nameProblem(name, style) : undefined;
    if (problem) yield bad(path, name, what, problem.fix);
  };

const objectName = nameIn('subdomain', 'a valid Kubernetes name');
const namespaceName = nameIn('label', 'a valid name for a namespace');

const image: Check = function* (name, path) {
  if (isText(name) && /\s/.test(name)) yield bad(path, name, "an image's name or tag", 'remove the white space.');
};

const repository: Check = function* (name, path) {
  // The first part may be a registry, which can have capitals.
  if (isText(name) && /^\S*(:\/\/|\/[^\s:@]*[A-Z])\S*$/.test(name.replace(/[:@][^/]*$/, ''))) {
    yield bad(path, name, "an image's name", 'write it in lower case, with no "https://".');
  } else yield* image(name, path);
};

const labelKey: Check = (key, path) =>
  isText(key) && key !== '' && !isLabelKey(key) ? [bad(path, key, "a label's key", `${WORD_FIX}.`)] : [];

/** A check of each item of a list. */
const each = (check: (item: Record<string, unknown>, path: Path) => Iterable<Report>): Check =>
  function* (list, path) {
    for (const [i, item] of Array.isArray(list) ? list.entries() : []) {
      if (isPlainObject(item)) yield* check(item, [...path, i]);
    }
  };

const expressions = each(function* ({ key, operator, values }, path) {
  yield* labelKey(key, [...path, 'key']);
  if (!isText(operator)) return;
  const takesValues = /^(In|NotIn|Gt|Lt)$/.test(operator);
  if (!takesValues && operator !== 'Exists' && operator !== 'DoesNotExist') {
    yield bad([...path, 'operator'], operator, "a selector's operator", 'give In, NotIn, Exists or DoesNotExist.');
  } else if (takesValues !== (valueAt(values, [0]) !== undefined)) {
    const rest = `is ${takesValues ? 'empty' : 'set'}, which ${show(operator)} does not allow.`;
    yield at(joinPath([...path, 'values']), rest, { fix: 'give values with In and NotIn, and none with Exists.' });
  }
});

const preferences = each(function* (item, path) {
  const { weight } = item;
  if (typeof weight === 'number' && (weight < 1 || weight > 100)) {
    yield bad([...path, 'weight'], weight, 'a weight', 'give 1 to 100.');
  }
  yield* walk(item, path);
});

const amounts: Check = function* (list, path) {
  for (const name of isPlainObject(list) ? Object.keys(list) : []) {
    if (/^(cpu|memory|(ephemeral-)?storage|hugepages-.*|.*\/.*)$/.test(name) || isOpen(name)) continue;
    yield at(joinPath([...path, name]), 'is no resource that Kubernetes knows.', {
      fix: 'write cpu, memory or storage.',
    });
  }
};

const TOLERATION_WORDS = {
  operator: ['Equal', 'Exists', 'Lt', 'Gt'],
  effect: ['NoSchedule', 'PreferNoSchedule', 'NoExecute'],
};

const tolerations = each(function* (item, path) {
  for (const [field, words] of Object.entries(TOLERATION_WORDS)) {
    const word = item[field];
    if (!isText(word) || word === '' || words.includes(word)) continue;
    yield bad([...path, field], word, `a toleration's ${field}`, `give one of ${words.join(', ')}.`);
  }
  yield* labelKey(item.key, [...path, 'key']);
  if (!item.key && (item.operator || 'Equal') === 'Equal') {
    yield at(joinPath(path), 'has no key, which only "Exists" allows.', { fix: "give the taint's key." });
  }
  if (item.tolerationSeconds !== undefined && item.effect !== 'NoExecute' && !isOpen(item.effect)) {
    yield at(joinPath([...path, 'tolerationSeconds']), 'is set, which only "NoExecute" allows.', { fix: 'remove it.' });
  }
  if (item.operator === 'Exists' && item.value) {
    yield bad([...path, 'value'], item.value, 'allowed with "Exists"', 'remove it, or use the operator "Equal".');
  }
});

const secretKeyRef: Check = function* (reference, path) {
  const key = isPlainObject(reference) ? reference.key : undefined;
  if (isText(key) && !/^[-.\w]+$/.test(key)) {
    yield bad([...path, 'key'], key, "a Secret's key", 'use letters, digits, "-", "_" and ".".');
  }
};

const OWN_CONTAINER =
  /^(pd|tso|scheduling|pump|discovery|grafana|reloader|ti(db|kv|flash|cdc|proxy)|(tidb|dm|ng|thanos)-.*|prometheus.*|\w+log)$/;

/** Volumes and containers are named by DNS labels. The operator calls each of `storageVolumes` COMPONENT-NAME. */
const namedItems: Check = function* (list, path) {
  const names: unknown[] = Array.isArray(list) ? list.map((item) => valueAt(item, ['name'])) : [];
  const prefix = path.at(-1) === 'storageVolumes' ? `${String(path.at(-2))}-` : '';
  for (const [i, name] of names.entries()) {
    if (!isText(name) || name === '') continue;
    const problem = nameProblem(name, 'label', 63 - prefix.length);
    const field = joinPath([...path, i, 'name']);
    if (problem) yield at(field, `is ${show(name)}, ${problem.reason}.`, { fix: problem.fix });
    else if (names.indexOf(name) < i) {
      // Of two claim templates, or two patches of one of the operator's containers, the last is taken.
      const severity =
        prefix || (path.at(-1) === 'additionalContainers' && OWN_CONTAINER.test(name)) ? 'warning' : 'error';
      const fix = 'merge the two, or give each a name of its own.';
      yield at(field, `is ${show(name)}, as is that of an earlier one.`, { severity, fix });
    }
  }
  yield* walk(list, path);
};

const containerFields = each(function* ({ imagePullPolicy: policy, ports }, path) {
  if (isText(policy) && !/^(Always|IfNotPresent|Never|)$/.test(policy)) {
    yield bad([...path, 'imagePullPolicy'], policy, 'a pull policy', 'give Always, IfNotPresent or Never.');
  }
  yield* each(({ name }, port) =>
    isText(name) && name !== '' && nameProblem(name, 'label', 15)
      ? [bad([...port, 'name'], name, "a port's name", 'use at most 15 lower-case letters, digits and hyphens.')]
      : [],
  )(ports, [...path, 'ports']);
});
const containers: Check = (list, path) => [...namedItems(list, path), ...containerFields(list, path)];

const resources: Check = function* (value, path) {
  if (!isPlainObject(value) || !isPlainObject(value.requests) || !isPlainObject(value.limits)) return;
  for (const name of ['cpu', 'memory']) {
    const [request, limit] = [value.requests[name], value.limits[name]];
    if ((parseQuantity(request) ?? 0) <= (parseQuantity(limit) ?? Infinity)) continue;
    const rest = `is ${show(limit)}, below the request of ${show(request)}.`;
    yield at(joinPath([...path, 'limits', name]), rest, { fix: 'raise it, or request less.' });
  }
};

/** These names mean the same wherever they occur in a workload's spec. */
const FIELDS = new Map<string, Check>([
  ['labels', mapOf('label')],
  ['matchLabels', mapOf('label')],
  ['nodeSelector', mapOf('label')],
  ['annotations', mapOf('annotation')],
  ['storageClassName', objectName],
  ['priorityClassName', objectName],
  ['serviceAccount', objectName],
  ['binaryName', nameIn('label', 'a valid name for the volume and the container that are named after it')],
  ['image', repository],
  ['baseImage', repository],
  ['version', image],
  ['tolerations', tolerations],
  ['secretKeyRef', secretKeyRef],
  ['storageVolumes', namedItems],
  ['additionalVolumes', namedItems],
  ['additionalContainers', containers],
  ['initContainers', containers],
  ['matchExpressions', expressions],
  ['preferredDuringSchedulingIgnoredDuringExecution', preferences],
  ['topologyKey', labelKey],
  ['requests', amounts],
  ['limits', amounts],
]);

/** Their keys are the user's own, or a program's. */
const FREE_FORM = new Set(['config', 'externalLabels', 'headers', 'options', 'volumeAttributes']);

function walk(value: unknown, path: Path, reports: Report[] = []): Report[] {
  if (Array.isArray(value)) for (const [i, item] of value.entries()) walk(item, [...path, i], reports);
  if (!isPlainObject(value)) return reports;
  if (value.limits) reports.push(...resources(value, path));
  for (const key of Object.keys(value)) {
    const check = FIELDS.get(key);
    const field = value[key];
    if (check) for (const report of field ? check(field, [...path, key]) : []) reports.push(report);
    else if (typeof field === 'object' && !FREE_FORM.has(key)) walk(field, [...path, key], reports);
  }
  return reports;
}

const WORKLOADS = new Set(['CronJob', 'Deployment', 'Job', 'KafkaCluster', 'PersistentVolumeClaim']);

export const kubernetesRefusesValue: Rule = {
  id: 'kubernetes-refuses-value',
  severity: 'error',
  summary: 'A label, annotation, toleration, affinity, name, image or resource limit is not valid in Kubernetes.',
  cause:
    'In a built-in object it stops the deployment halfway. In a custom resource it is stored, and then the objects ' +
    'that the operator makes from it are refused, so the pods never start or never change.',
  fix: 'correct the value as the finding says.',
  sources: ['https://kubernetes.io/docs/concepts/overview/working-with-objects/labels/#syntax-and-character-set'],
  *check(object) {
    const { name, namespace, labels, annotations } = object.metadata;
    yield* walk({ labels, annotations }, ['metadata']);
    // kubectl drops the namespace of a cluster-scoped object.
    if (!isClusterScoped(object)) yield* namespaceName(namespace, ['metadata', 'namespace']);
    if (kindOf(object) === 'Namespace') yield* namespaceName(name, ['metadata', 'name']);
    if (groupOf(object) === 'pingcap.com' || WORKLOADS.has(kindOf(object) ?? '')) yield* walk(object.spec, ['spec']);
  },
};
