import type { Manifest } from '../core/manifest';
import { type CrdSchema, CrdSchemas, opaqueObject } from './crd-schema';
import type { ApiGroup, KindDefinition } from './kind';
import { TIDB_GROUP } from './tidb/kinds';

/** The compact CRDs of TiDB Operator v1.6.6, as fresh plain objects. */
export function tidbCrds(): Manifest[] {
  // The quickest way to drop what is undefined and to copy what is shared.
  return JSON.parse(JSON.stringify(crdsOf(TIDB_GROUP))) as Manifest[];
}

/** The compact CRDs of a group. They share parts and hold undefined keywords, so they are only to be read as JSON. */
export function crdsOf(group: ApiGroup): Manifest[] {
  const schemas = new CrdSchemas(group);
  return group.kinds.map((definition) => crdOf(group, definition, schemas.of(definition.spec)));
}

function crdOf(group: ApiGroup, definition: KindDefinition, spec: CrdSchema): Manifest {
  const { kind, plural, shortNames, columns } = definition;
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group.name}` },
    spec: {
      group: group.name,
      scope: 'Namespaced',
      names: {
        kind,
        listKind: `${kind}List`,
        plural,
        singular: kind.toLowerCase(),
        shortNames,
      },
      versions: [
        {
          name: definition.version,
          served: true,
          storage: true,
          ...(definition.statusSubresource && { subresources: { status: {} } }),
          additionalPrinterColumns: columns,
          schema: { openAPIV3Schema: rootSchema(group, definition, spec) },
        },
      ],
    },
  };
}

function rootSchema(group: ApiGroup, definition: KindDefinition, spec: CrdSchema): CrdSchema {
  const rules = [...(spec['x-kubernetes-validations'] ?? []), ...(definition.specRules ?? [])];
  return {
    type: 'object',
    properties: {
      apiVersion: { type: 'string' },
      kind: { type: 'string' },
      metadata: { type: 'object' },
      spec: rules.length > 0 ? { ...spec, 'x-kubernetes-validations': rules } : spec,
      status: opaqueObject(),
    },
    ...(group.specRequired && { required: ['metadata', 'spec'] }),
  };
}
