import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { ApiObject, App, Chart, JsonPatch, Lazy, Testing, Yaml, YamlOutputType } from 'cdk8s';
import { Deployment } from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { enableRules, FindingsError, KubeTidbCluster, TidbCluster } from '../../lib';

const OUTPUT_TYPES = Object.values(YamlOutputType).filter(Number.isInteger);

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'hook-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

const filesIn = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .map((path) => [relative(folder, path), readFileSync(path, 'utf8')]),
  );

const objectsIn = (texts) => texts.flatMap((text) => parseAllDocuments(text).map((document) => document.toJS()));
const apiObjects = (scope) => scope.node.findAll().filter(ApiObject.isApiObject);
const labelAll = (scope, key) => apiObjects(scope).forEach((object) => object.metadata.addLabel(key, 'yes'));
const onValidation = (scope, action) => scope.node.addValidation({ validate: () => (action(), []) });

const configMap = (scope, name, data = {}) =>
  new ApiObject(scope, name, { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });
const cluster = (scope) =>
  new TidbCluster(scope, 'orders', {
    version: 'v8.5.5',
    tikv: { replicas: 3, storage: '100Gi' },
    rootPassword: { secretName: 'root' },
  });
const invalid = (scope) =>
  scope.node.tryFindChild('invalid') ?? new KubeTidbCluster(scope, 'invalid', { spec: { verison: 'v8.5.5' } });

/** What programs do around a synthesis. Each is given the app, one of its charts, and a name of its own. */
const HOOKS = {
  'labels in a validation of the app': (app, _, id) => onValidation(app, () => labelAll(app, id)),
  'labels in a validation of a chart': (app, chart, id) => onValidation(chart, () => labelAll(app, id)),
  'labels in the last validation': (app, _, id) => onValidation(app.node.findAll().at(-1), () => labelAll(app, id)),
  'adds an object in a validation': (app, chart, id) =>
    onValidation(app, () => chart.node.tryFindChild(id) ?? configMap(chart, id)),
  'patches in a validation': (_, chart, id) => {
    const object = configMap(chart, id, { a: 'old' });
    onValidation(object, () => object.addJsonPatch(JsonPatch.replace('/data/a', 'new')));
  },
  'orders two constructs in a validation': (_, chart, id) => {
    const [late, early] = ['late', 'early'].map((end) => new Construct(chart, `${id}-${end}`));
    for (const scope of [late, early]) configMap(scope, scope.node.id);
    onValidation(late, () => late.node.addDependency(early));
  },
  'counts its validations': (_, chart, id) => {
    let count = 0;
    const object = configMap(chart, id);
    onValidation(object, () => object.metadata.addAnnotation('count', `${++count} times`));
  },
  'spreads a cdk8s-plus workload': (_, chart, id) =>
    new Deployment(chart, id, { metadata: { name: id }, containers: [{ image: 'app' }], spread: true }),
  'labels in synth': (app, _, id) => app.before.push(() => labelAll(app, id)),
  'adds an object in synth': (app, chart, id) => app.before.push(() => configMap(chart, id)),
  'reads a chart in synth': (app, chart, id) => app.before.push(() => (chart.toJson(), labelAll(app, id))),
};

class HookedApp extends App {
  before = [];
  synth() {
    for (const action of this.before.splice(0)) action();
    super.synth();
  }
}

class FilteringChart extends Chart {
  toJson() {
    return super.toJson().filter(({ metadata }) => !metadata.name.endsWith('-1'));
  }
}

const plans = fc.record({
  charts: fc.array(
    fc.record({ filters: fc.boolean(), nested: fc.boolean(), afterLast: fc.boolean(), objects: fc.nat(3) }),
    { minLength: 1, maxLength: 4 },
  ),
  hooks: fc
    .array(fc.tuple(fc.constantFrom(...Object.keys(HOOKS)), fc.nat()), { maxLength: 4 })
    // After these the rules have to run again, and so ask each Lazy again.
    .filter(
      (hooks) => !(/spreads/.test(hooks.join()) && /adds an object in a validation|reads a chart/.test(hooks.join())),
    ),
  libraryFirst: fc.boolean(),
});

/** Synthesizes a plan. `library` is given a chart of its own. */
function run(plan, output, library) {
  const outdir = scratch();
  const app = new HookedApp({ outdir, ...(output !== 'synthYaml' && { yamlOutputType: output }) });
  const ours = new Chart(app, 'ours', { namespace: 'shop' });
  if (plan.libraryFirst) library(ours);
  const charts = [];
  for (const [i, { filters, nested, afterLast, objects }] of plan.charts.entries()) {
    const last = charts.at(-1);
    const chart = new (filters ? FilteringChart : Chart)((nested && last) || app, `chart-${i}`);
    if (afterLast && last && !nested) chart.addDependency(last);
    for (let j = 0; j < objects; j++) configMap(chart, `user-${i}-${j}`, { text: 'a\n b\n', number: '5' });
    charts.push(chart);
  }
  for (const [i, [name, n]] of plan.hooks.entries()) HOOKS[name](app, charts[n % charts.length], `user-hook-${i}x`);
  if (!plan.libraryFirst) library(ours);
  if (output === 'synthYaml') return { all: app.synthYaml() };
  app.synth();
  return filesIn(outdir);
}

describe.each([...OUTPUT_TYPES, 'synthYaml'])('output %s', (output) => {
  test('with the rules on, any app gives the same bytes as cdk8s alone', () => {
    const same = (plan) => void expect(run(plan, output, enableRules)).toEqual(run(plan, output, () => {}));
    fc.assert(fc.property(plans, same), { seed: 10, numRuns: 60 });
  });

  test("beside a cluster, the user's objects are as they are without it", () => {
    const users = (files) => objectsIn(Object.values(files)).filter((o) => o?.metadata.name.startsWith('user-'));
    const same = (plan) => {
      const files = run(plan, output, cluster);
      expect(users(files)).toEqual(users(run(plan, output, () => {})));
      expect(objectsIn(Object.values(files)).filter((o) => o?.kind === 'TidbCluster')).toHaveLength(1);
    };
    fc.assert(fc.property(plans, same), { seed: 11, numRuns: 8 });
  });

  const synthesizeWith = (change) => {
    const outdir = scratch();
    const app = new HookedApp({ outdir, ...(output !== 'synthYaml' && { yamlOutputType: output }) });
    const [first, last] = ['first', 'last'].map((id) => new Chart(app, id, { namespace: 'shop' }));
    configMap(first, 'a');
    change(app, last, configMap(last, 'b'));
    enableRules(app);
    expect(() => (output === 'synthYaml' ? app.synthYaml() : app.synth())).toThrow(FindingsError);
    expect(filesIn(outdir)).toEqual({});
  };

  test.each([
    ['a validation of the app adds it', (app, chart) => onValidation(app, () => invalid(chart))],
    ['the last validation adds it', (_, chart, object) => onValidation(object, () => invalid(chart))],
    [
      'the last validation causes it',
      (_, __, object) => onValidation(object, () => object.metadata.addLabel('a', ' ')),
    ],
  ])('a fault is refused, with nothing written, when %s', (_, change) => synthesizeWith(change));

  if (output !== 'synthYaml') {
    test("so is one that a subclass's synth makes, even after it has read a chart", () => {
      synthesizeWith((app, chart) => app.before.push(() => invalid(chart)));
      synthesizeWith((app, chart, object) =>
        app.before.push(() => (chart.toJson(), object.metadata.addLabel('a', ' '))),
      );
    });
  }
});

test("the library may first be used in a subclass's synth", () => {
  const app = new HookedApp({ outdir: scratch() });
  const chart = new Chart(app, 'shop');
  app.before.push(() => invalid(chart));
  expect(() => app.synth()).toThrow(FindingsError);
});

test("what a chart's own toJson changes is checked", () => {
  const app = new App();
  enableRules(app);
  new (class extends Chart {
    toJson() {
      invalid(this);
      return super.toJson();
    }
  })(app, 'shop');
  expect(() => app.synthYaml()).toThrow(FindingsError);
});

test.each([
  [
    'a patch',
    (chart, render) => (chart.apiObjects[0].addJsonPatch(JsonPatch.add('/metadata/labels', { a: ' ' })), render()),
  ],
  [
    'an edit of the result',
    (_, render) => render().map((o) => ({ ...o, metadata: { ...o.metadata, labels: { a: ' ' } } })),
  ],
])('so is %s, which adds no construct', (_, change) => {
  class Changing extends Chart {
    toJson() {
      return change(this, () => super.toJson());
    }
  }
  const app = new App({ outdir: scratch() });
  enableRules(app);
  configMap(new Changing(app, 'shop'), 'a');
  expect(() => app.synth()).toThrow(/from construct shop.*labels\.a.*\[kubernetes-refuses-value\]/s);
  expect(filesIn(app.outdir)).toEqual({});
});

test('so is an object that it puts in place of another', () => {
  class Swapping extends Chart {
    toJson() {
      if (this.node.tryRemoveChild('old')) invalid(this);
      return super.toJson();
    }
  }
  const app = new App();
  enableRules(app);
  configMap(new Swapping(app, 'a'), 'old');
  expect(() => app.synthYaml()).toThrow(FindingsError);
});

test.each(['a', 'c', 'd'])('so is what a repeated validation adds to the chart %s', (id) => {
  const app = new App();
  enableRules(app);
  for (const name of ['a', 'b', 'c', 'd']) configMap(new Chart(app, name), name);
  let count = 0;
  onValidation(app, () => ++count === 3 && invalid(app.node.findChild(id)));
  expect(() => app.synthYaml()).toThrow(FindingsError);
});

test('a Lazy is asked once, however many charts there are', () => {
  const app = new App({ outdir: scratch() });
  enableRules(app);
  const produce = vi.fn(() => 'value');
  for (const id of ['a', 'b', 'c', 'd']) configMap(new Chart(app, id), id, { key: Lazy.any({ produce }) });
  app.synth();
  expect(produce).toHaveBeenCalledTimes(4);
});

test('so it is for one chart, and what it told the rules is not kept for another', () => {
  const app = new App();
  enableRules(app);
  let answer = 'old';
  const produce = vi.fn(() => answer);
  const [a, b] = ['a', 'b'].map((id) => configMap(new Chart(app, id), id, { key: Lazy.any({ produce }) }));
  Testing.synth(a.chart);
  expect(produce).toHaveBeenCalledTimes(2);
  answer = 'new';
  expect([a, b].map((object) => object.toJson().data.key)).toEqual(['new', 'new']);
});

test("a validation's own message is not hidden by the object that it says cannot be rendered", () => {
  const chart = Testing.chart();
  enableRules(chart);
  const object = configMap(chart, 'a', { key: Lazy.any({ produce: () => JSON.parse('') }) });
  expect(() => Testing.synth(chart)).toThrow("Failed serializing construct at path 'test/a'");
  object.node.addValidation({ validate: () => ['give a key'] });
  expect(() => Testing.synth(chart)).toThrow('[test/a] give a key');
});

test('a synthesis, failed or not, leaves cdk8s and the charts as they were', () => {
  const { stringify } = Yaml;
  const app = new App({ outdir: scratch(), yamlOutputType: YamlOutputType.FOLDER_PER_CHART_FILE_PER_RESOURCE });
  const chart = new Chart(app, 'shop');
  cluster(chart);
  app.synth();
  expect([Yaml.stringify, chart.toJson]).toEqual([stringify, Chart.prototype.toJson]);
  invalid(chart);
  expect(() => app.synth()).toThrow(FindingsError);
  expect([Yaml.stringify, chart.toJson]).toEqual([stringify, Chart.prototype.toJson]);
});
