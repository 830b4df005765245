import { findKind } from '../../../api';
import { schemas } from '../../../api/schemas.generated';
import { validateManifest } from '../../../api/validate-manifest';
import type { Manifest } from '../../../core/manifest';
import { compact, nonEmpty } from '../../../core/merge';
import { isPlainObject } from '../../../core/objects';
import { validate } from '../../../core/validate';
import { isBuiltIn } from '../../../rules/diff/meaning';
import { type Call, type Fields, mapFields } from '../declaration';
import { lookUp } from '../evaluate';

type Form = Pick<Call, 'callee' | 'props' | 'patches'>;

const CLASS_NAMES = new Map([
  ['DMCluster', 'KubeDmCluster'],
  ['TidbNGMonitoring', 'KubeTidbNgMonitoring'],
]);

/** The built-in kinds whose classes in cdk8s-plus spell a manifest as Kubernetes does. The others wrap its values. */
const PLAIN_KINDS = /^(ConfigMap|Namespace|Secret|ServiceAccount|StorageClass|(Cluster)?Role(Binding)?)$/;

/** The first field of one of our custom resources that its TypeScript type would not take. */
export function misfitOf(object: Manifest): string | undefined {
  const ours = findKind(object);
  if (ours === undefined) return undefined;
  if (!isPlainObject(object.spec)) return 'spec';
  const problems = [
    ...validateManifest(object).filter(({ code, segments }) => code !== 'value' || segments.length === 1),
    ...validate(object.spec, { ref: ours.definition.spec }, schemas, { path: ['spec'] }),
  ];
  return problems[0]?.path;
}

/** The ways to state an object field by field, the best typed first. */
export function lowLevelForms(object: Manifest, id: string): Form[] {
  const { apiVersion, kind, metadata: given, ...body } = object;
  const metadata = compact({ ...given, namespace: undefined });
  const forms: Form[] = [];
  if (findKind(object) && misfitOf(object) === undefined) {
    const own = nonEmpty(compact({ ...metadata, name: id === given.name ? undefined : given.name }));
    forms.push({ callee: CLASS_NAMES.get(kind) ?? `Kube${kind}`, props: compact({ metadata: own, ...body }) });
  } else if (
    isBuiltIn(object) &&
    PLAIN_KINDS.test(kind) &&
    fitsPlainClass(object) &&
    !hasLargeMap(object) &&
    lookUp(`k8s.Kube${kind}`)
  ) {
    forms.push({ callee: `k8s.Kube${kind}`, props: { metadata, ...body } });
  }
  forms.push({ callee: 'ApiObject', props: { apiVersion, kind, metadata, ...body } });

  const patches: Fields = {};
  const renderable = (fields: Fields, prefix: string): Fields =>
    mapFields(fields, (value, key) => {
      if (isRenderable(value)) return value;
      patches[`${prefix}/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`] = value;
      return undefined;
    });
  const props = { apiVersion, kind, metadata: renderable({ ...metadata }, '/metadata'), ...renderable(body, '') };
  return [...forms, { callee: 'ApiObject', props, patches }];
}

/** Those classes pass on a value of the wrong type, and do without a required one. The compiler does neither. */
function fitsPlainClass({
  kind,
  data,
  stringData,
  parameters,
  provisioner,
  roleRef,
  subjects,
  rules,
}: Manifest): boolean {
  const isText = (value: unknown): boolean => typeof value === 'string';
  const has = (value: unknown, ...keys: string[]): boolean => isPlainObject(value) && keys.every((key) => key in value);
  const each = (list: unknown, ...keys: string[]): boolean =>
    list === undefined || (Array.isArray(list) && list.every((item) => has(item, ...keys)));
  return (
    [data, stringData, parameters].every((map) => Object.values(map ?? {}).every(isText)) &&
    (kind !== 'StorageClass' || isText(provisioner)) &&
    (!kind.endsWith('Binding') || has(roleRef, 'apiGroup', 'kind', 'name')) &&
    each(subjects, 'kind', 'name') &&
    each(rules, 'verbs')
  );
}

/** Those classes copy a map once for each of its keys. */
const hasLargeMap = (object: Manifest): boolean =>
  Object.values({ ...object, ...object.metadata }).some((map) => isPlainObject(map) && Object.keys(map).length > 100);

/** cdk8s drops a null and a key named `__proto__`, and throws on a key named `constructor`. */
function isRenderable(value: unknown): boolean {
  if (typeof value !== 'object') return true;
  if (value === null) return false;
  return Object.entries(value).every(([key, item]) => !/^(__proto__|constructor)$/.test(key) && isRenderable(item));
}
