import { show } from '../core/errors';
import type { Manifest } from '../core/manifest';
import { memoized } from '../core/objects';
import { resolveSchema, type Schema, type SchemaSet } from '../core/schema';
import { isSlip, nearest } from '../core/suggest';
import { type SchemaProblem, validate } from '../core/validate';
import { constraintFaults, fieldSchema } from './constraints';
import { definitionsOf } from './definitions';
import { type ApiGroup, type KindDefinition, wireTags } from './kind';
import { findGroup } from './registry';

/**
 * Every place where a custom resource does not fit its kind, the parts that the CRD leaves opaque included. `status`
 * is not checked, and an object of a group that this library does not know has no problems.
 */
export function validateManifest(manifest: Manifest): SchemaProblem[] {
  const group = findGroup(manifest);
  if (group === undefined) return [];
  const definition = group.kinds.find(({ kind }) => kind === manifest.kind);
  if (definition === undefined) return misspeltKind(manifest, group);
  const apiVersion = `${group.name}/${definition.version}`;
  if (manifest.apiVersion !== apiVersion) {
    const message = `is ${show(manifest.apiVersion)}, which does not serve ${definition.kind}.`;
    return [topLevelProblem('apiVersion', message, `write "${apiVersion}".`)];
  }
  const definitions = definitionsOf(group);
  const schema = envelopeOf(group)(definition);
  const problems = validate(manifest, schema, definitions, { allowNull: true, also: constraintFaults });
  return problems.filter((problem) => !isUnset(manifest, schema, problem, definitions));
}

const envelopeOf = memoized((group: ApiGroup) =>
  memoized(({ spec }: KindDefinition): Schema => {
    const { properties, required = [] } = definitionsOf(group).Envelope;
    return {
      type: 'object',
      properties: { ...properties, spec: { ref: spec } },
      required: group.specRequired ? [...required, 'spec'] : required,
    };
  }),
);

/** Another release of the operator may have more kinds, so only a near miss counts. */
function misspeltKind({ kind }: Manifest, group: ApiGroup): SchemaProblem[] {
  const meant = nearest(
    // An input method may have typed full-width letters.
    kind.normalize('NFKC'),
    group.kinds.map((definition) => definition.kind),
  );
  if (!isSlip(kind, meant)) return [];
  return [topLevelProblem('kind', `is ${show(kind)}, which is not a kind of ${group.name}.`, `write "${meant}".`)];
}

function topLevelProblem(field: string, message: string, fix: string): SchemaProblem {
  return { code: 'value', segments: [field], path: field, message, fix };
}

/** Go cannot tell an optional string that is empty from one that is absent, so it passes unless the CRD forbids it. */
function isUnset(manifest: Manifest, root: Schema, { code, segments }: SchemaProblem, definitions: SchemaSet): boolean {
  if (code !== 'value') return false;
  let [value, schema, optional]: [unknown, Schema, boolean] = [manifest, root, false];
  for (const key of segments) {
    optional = typeof key === 'string' && !schema.required?.includes(key);
    schema = resolveSchema((typeof key === 'string' ? fieldSchema(schema, key) : schema.items) ?? {}, definitions);
    value = (value as Record<string | number, unknown>)[key];
  }
  const { 'x-closed': closed, 'x-parsed': parsed } = wireTags(schema);
  return value === '' && optional && schema.type === 'string' && !schema.pattern && !closed && !parsed;
}
