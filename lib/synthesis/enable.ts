import { ApiObject, type App, Chart, DependencyGraph } from 'cdk8s';
import type { IConstruct, Node } from 'constructs';
import { errorsAddedBy, inspect, type Inspection } from './inspect';
import { addLazyResolver, recordingLazyValues, replayingForAllCharts } from './lazy-values';
import { FindingsError, report } from './report';
import { appState } from './state';
import { withJsonValues } from './writer';

// How the library hooks into cdk8s. An app's state is one object on its root, under `Symbol.for('cdk8s-tidb.state')`.
// On that app alone, it wraps the root's `node.validate`, to add its validation after all others, and `synth` and
// `synthYaml`. It adds a resolver, which gives cdk8s the answer that a `Lazy` gave the rules. Only while `synth` or
// `synthYaml` runs, it wraps two more things:
//
// - Each chart's `toJson`, for the reason at `skipRepeats`. The user's own validations are still repeated.
// - `Yaml.stringify`, to quote text that kubectl would misread, and to write the schemas of the library's CRDs as JSON.

interface Hook {
  installed?: true;
  /** While true, a validation of the app does not run the rules. */
  quiet?: boolean;
  /** Set while the app's `synth` or `synthYaml` runs: the charts that `skipRepeats` has prepared. */
  prepared?: Set<Chart>;
}

const hookOf = appState<Hook>('hook', () => ({}));

/**
 * Makes the rules run on the whole app whenever it is synthesized. Every construct of this library calls it. Call it
 * yourself to check an app that only has plain `ApiObject`s or `Include`s. Call it before `synth`. From inside a
 * subclass's `synth` the rules still run, but charts are validated repeatedly and no text is quoted for kubectl. From
 * inside a validation, they do not run under the output type `FOLDER_PER_CHART_FILE_PER_RESOURCE`.
 */
export function enableRules(scope: IConstruct): void {
  const hook = hookOf(scope);
  if (hook.installed) return;
  hook.installed = true;
  const app = scope.node.root;
  addLazyResolver(app);

  // cdk8s validates the tree from the root down, and other validations may change objects. So the root's turn only adds
  // a validation to the last construct, and that one runs the rules.
  const validateRoot = app.node.validate.bind(app.node);
  app.node.validate = () => {
    if (hook.quiet) return validateRoot();
    let pending: Node[] | undefined = nodesOf(app);
    const validate = (): string[] => {
      if (!pending) return [];
      const isSettled = holdsOnly(app, pending);
      pending = undefined;
      restoreCharts(hook);
      const inspection = check(app);
      if (inspection && isSettled) skipRepeats(app, inspection);
      return [];
    };
    pending.at(-1)?.addValidation({ validate });
    return validateRoot();
  };

  for (const method of ['synth', 'synthYaml'] satisfies (keyof App)[]) {
    const synth: unknown = Reflect.get(app, method);
    if (typeof synth !== 'function') continue;
    Reflect.set(app, method, (...args: unknown[]): unknown => {
      if (hook.prepared) return synth.apply(app, args);
      hook.prepared = new Set();
      try {
        return replayingForAllCharts(app, () => withJsonValues(() => synth.apply(app, args)));
      } finally {
        restoreCharts(hook);
        hook.prepared = undefined;
      }
    });
  }
}

/** For a deployer of its own: the app's objects and findings, with nothing written, printed or thrown for a finding. */
export function synthesize(app: IConstruct): Inspection {
  const errors = otherErrors(app);
  if (errors.length > 0) throw new Error(errors.join('\n'));
  return inspect(app);
}

/** Throws on an error finding. Undefined if an object cannot be rendered, and another validation is about to say why. */
function check(app: IConstruct): Inspection | undefined {
  try {
    const inspection = recordingLazyValues(app, () => inspect(app));
    report(app, inspection.findings);
    return inspection;
  } catch (error) {
    if (error instanceof FindingsError || otherErrors(app).length === 0) throw error;
    return undefined;
  }
}

/**
 * After validating the app, cdk8s asks each chart for its objects, and each chart resolves all the app's dependencies
 * and validates it again. With 1,000 charts that takes many minutes. So the next call of each chart's `toJson` leaves
 * out our rules and, once one chart has done it, the resolving. Any other call is cdk8s's own and runs the rules. A
 * chart that has gained a construct since the rules ran makes such a call too, which validates the app once more.
 * What a chart's own `toJson` returns is also checked for errors.
 */
function skipRepeats(app: IConstruct, inspection: Inspection): void {
  const { prepared } = hookOf(app);
  if (!prepared) return;
  const nodes = nodesOf(app);
  let resolved = false;
  for (const chart of app.node.findAll()) {
    if (!Chart.isChart(chart) || Object.hasOwn(chart, 'toJson')) continue;
    const isPlain = chart.toJson === Chart.prototype.toJson;
    const own = nodesOf(chart);
    prepared.add(chart);
    chart.toJson = (): unknown[] => {
      Reflect.deleteProperty(chart, 'toJson');
      prepared.delete(chart);
      const isRepeat = isPlain && resolved && otherErrors(app, nodes).length === 0;
      const manifests = isRepeat ? manifestsOf(chart) : quietly(app, () => chart.toJson());
      resolved ||= isPlain;
      // Each chart looks for new constructs of its own, and the last for those of any.
      const isSettled = prepared.size > 0 ? holdsOnly(chart, own) : holdsOnly(app, nodes);
      const written = isSettled ? manifests : chart.toJson();
      if (!isPlain) report(app, errorsAddedBy(chart, written, inspection));
      return written;
    };
  }
}

const nodesOf = (app: IConstruct): Node[] => app.node.findAll().map(({ node }) => node);

function holdsOnly(scope: IConstruct, known: readonly Node[]): boolean {
  const all = scope.node.findAll();
  return all.length === known.length && all.every(({ node }, i) => node === known[i]);
}

function restoreCharts({ prepared }: Hook): void {
  for (const chart of prepared ?? []) Reflect.deleteProperty(chart, 'toJson');
  prepared?.clear();
}

function manifestsOf(chart: Chart): unknown[] {
  return new DependencyGraph(chart.node)
    .topology()
    .flatMap((object) => (ApiObject.isApiObject(object) && object.chart === chart ? [object.toJson() as unknown] : []));
}

/** Runs every validation but ours. */
function otherErrors(app: IConstruct, nodes = nodesOf(app)): string[] {
  const errors: string[] = [];
  quietly(app, () => {
    for (const node of nodes) for (const error of node.validate()) errors.push(`${node.path}: ${error}`);
  });
  return errors;
}

function quietly<T>(app: IConstruct, action: () => T): T {
  const hook = hookOf(app);
  const { quiet } = hook;
  hook.quiet = true;
  try {
    return action();
  } finally {
    hook.quiet = quiet;
  }
}
