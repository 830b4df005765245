import fc from 'fast-check';
import { expect, test } from 'vitest';
import { roundTrip } from '../cli/support/program';
import { awkwardText } from '../support/awkward-text';
import { program } from './harness/programs';
import { runOk } from './harness/run';

const TEXTS = [
  '\tall:\n\tmake\n',
  '\n\tindented',
  ' \tfirst\nsecond',
  'last\n\t',
  '\uFEFFa\nb',
  'a\r\nb\r\n',
  '\x1b[0m\n\x7f\0',
];

test("kubectl reads from an imported program's output the very texts that went in", async () => {
  const texts = [...TEXTS, ...fc.sample(awkwardText, { seed: 1, numRuns: 1000 })];
  const data = Object.fromEntries(texts.map((text, i) => [`key-${i}`, text]));
  const metadata = { name: 'texts', namespace: 'shop' };
  // A ConfigMap with over 100 keys would be an ApiObject.
  const configMaps = Array.from({ length: Math.ceil(texts.length / 100) }, (_, i) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { ...metadata, name: `texts-${i}` },
    data: Object.fromEntries(Object.entries(data).slice(100 * i, 100 * (i + 1))),
  }));
  // One for each way of stating an object: a class of cdk8s-plus, an ApiObject and a construct.
  const input = [
    ...configMaps,
    { apiVersion: 'example.com/v1', kind: 'Notes', metadata, spec: data },
    {
      apiVersion: 'pingcap.com/v1alpha1',
      kind: 'TidbCluster',
      metadata,
      spec: { version: 'v8.5.5', annotations: data },
    },
  ];
  const { dist, source } = roundTrip(input);
  for (const callee of ['k8s.KubeConfigMap', 'ApiObject', 'TidbCluster']) expect(source).toContain(`new ${callee}(`);

  const printed = await runOk(await program('kubectl'), ['label', '--local', '-f', dist, 'read=yes', '-o', 'json']);
  const objects = printed.split(/^(?=\{)/m).map((text) => JSON.parse(text));
  const read = (kind) => objects.find((object) => object.kind === kind);
  expect(Object.assign({}, ...objects.map((object) => object.data))).toEqual(data);
  expect(read('Notes').spec).toEqual(data);
  expect(read('TidbCluster').spec.annotations).toEqual(data);
});
