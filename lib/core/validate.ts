import { Construct } from 'constructs';
import { isInstance } from './classes';
import { type Problem, show } from './errors';
import { FORMATS } from './formats';
import { isPlainObject, joinPath, memoized } from './objects';
import { type SizeInput, toQuantity } from './quantity';
import { type Named, type Referent, referentOf } from './refs';
import { resolveSchema, type Schema, type SchemaSet } from './schema';
import { didYouMean } from './suggest';
import { hasToken } from './tokens';

/** A place where a value does not fit its schema. */
export interface SchemaProblem extends Problem {
  readonly code: 'unknown' | 'missing' | 'type' | 'value';
  /** `path`, as keys and indexes. */
  readonly segments: readonly (string | number)[];
}

export interface ValidateOptions {
  /** The keys that lead to the value. */
  readonly path?: readonly (string | number)[];
  /** Treat a `null` field as absent, as the API server does. */
  readonly allowNull?: boolean;
  /** Filled with the objects that were given for types with the doc tag `x-kind`, by path. */
  readonly referents?: Map<string, Referent>;
  /** Further faults of a value that has the right type, each with the key below it that it is about. */
  readonly also?: (value: unknown, schema: Schema) => readonly Fault[] | undefined;
}

export type Fault = readonly [message: string, fix: string, key?: string | number];

/** Every place where `value` does not fit `schema`. Strings that hold a token are only checked for being strings. */
export function validate(
  value: unknown,
  schema: Schema,
  definitions: SchemaSet,
  options: ValidateOptions = {},
): SchemaProblem[] {
  const walk = new Walk(definitions, [...(options.path ?? [])], options, options.referents);
  walk.visit(value, schema);
  return walk.problems;
}

class Walk {
  problems: SchemaProblem[] = [];

  constructor(
    private readonly definitions: SchemaSet,
    private readonly path: (string | number)[],
    private readonly options: ValidateOptions,
    private referents: ValidateOptions['referents'],
  ) {}

  visit(value: unknown, reference: Schema): void {
    const schema = resolveSchema(reference, this.definitions);
    if (schema.type === 'never')
      return this.report('value', 'cannot be given here, beside the other fields.', 'remove it.');
    if (!this.hasType(value, schema)) {
      return this.report(
        'type',
        `is ${show(value)}, but must be ${this.describe(schema)}.`,
        this.typeFix(value, schema),
      );
    }
    const faults = this.options.also?.(value, schema);
    if (faults) for (const fault of faults) this.report('value', ...fault);
    if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') {
      if (this.checkScalar(value, schema) && schema.anyOf) this.visitUnion(value, schema.anyOf);
    } else if (schema.anyOf) {
      const before = this.problems.length;
      this.visitUnion(value, schema.anyOf);
      // `Size.gibibytes(0)` is no better than '0Gi'.
      const isAmount = schema.format === 'size' || schema.format === 'cpu';
      if (isAmount && this.problems.length === before) this.checkScalar(toQuantity(value as SizeInput), schema);
      const kind = schema.extra?.['x-kind'];
      if (typeof kind === 'string' && this.problems.length === before) this.checkReferent(value as Named, kind);
    } else if (schema.items && Array.isArray(value)) {
      for (let i = 0; i < value.length; i++) this.visitChild(i, value[i], schema.items);
    } else if (schema.type === 'object') {
      const { referents } = this;
      // What another construct refers to is for that construct's pods.
      if (Construct.isConstruct(value)) this.referents = undefined;
      this.visitObject(value as Record<string, unknown>, schema);
      this.referents = referents;
    }
  }

  private checkReferent(value: Named, kind: string): void {
    const referent = referentOf(value);
    if (referent.kind === undefined || referent.kind === kind) {
      this.referents?.set(joinPath(this.path), referent);
    } else {
      const message = `is the ${referent.kind} ${show(referent.name)}, but must be a ${kind}.`;
      this.report('value', message, `give a ${kind}, or the name of one.`);
    }
  }

  private visitChild(key: string | number, value: unknown, schema: Schema): void {
    this.path.push(key);
    this.visit(value, schema);
    this.path.pop();
  }

  private visitObject(value: Record<string, unknown>, schema: Schema): void {
    const properties = schema.properties ?? {};
    // A class that implements an interface has members of its own besides.
    for (const key of Object.keys(isPlainObject(value) ? value : properties)) {
      const field = value[key];
      if (this.isAbsent(field)) continue;
      const property = Object.hasOwn(properties, key) ? properties[key] : schema.additionalProperties;
      if (property) this.visitChild(key, field, property);
      else this.report('unknown', 'is not a known field.', didYouMean(key, Object.keys(properties)), key);
    }
    for (const key of schema.required ?? []) {
      if (this.isAbsent(value[key]))
        this.report('missing', 'is required.', `give ${this.describe(properties[key] ?? {})}.`, key);
    }
  }

  private isAbsent(field: unknown): boolean {
    return field === undefined || (field === null && this.options.allowNull === true);
  }

  /** Reports the problems of the branch that comes closest. */
  private visitUnion(value: unknown, branches: readonly Schema[]): void {
    const outer = this.problems;
    let best: SchemaProblem[] = [];
    let bestCost = Infinity;
    for (const branch of branches) {
      if (!this.hasType(value, resolveSchema(branch, this.definitions))) continue;
      this.problems = [];
      this.visit(value, branch);
      // A fault further down means that the keys at this level fit.
      const cost = this.problems.reduce((sum, p) => sum + (p.segments.length > this.path.length + 1 ? 1 : 100), 0);
      if (cost < bestCost) [best, bestCost] = [this.problems, cost];
      if (cost === 0) break;
    }
    this.problems = outer;
    outer.push(...best);
  }

  private checkScalar(value: string | number | boolean, schema: Schema): boolean {
    const problem = hasToken(value) ? undefined : scalarProblem(value, schema);
    if (problem) this.report('value', `is ${show(value)}, ${problem.reason}.`, problem.fix);
    return problem === undefined;
  }

  private hasType(value: unknown, schema: Schema): boolean {
    if (schema.anyOf) return schema.anyOf.some((b) => this.hasType(value, resolveSchema(b, this.definitions)));
    switch (schema.type) {
      case undefined:
        return true;
      case 'integer':
        return Number.isInteger(value);
      case 'number':
        return Number.isFinite(value);
      case 'array':
        return Array.isArray(value);
      case 'object':
        if (isPlainObject(value)) return true;
        // An instance can stand for an interface, but a Map or a Size is not a bag of options.
        return typeof value === 'object' && value !== null && (schema.required?.some((key) => key in value) ?? false);
      case 'instance':
        return isInstance(value, schema.className);
      default:
        return typeof value === schema.type;
    }
  }

  private describe(reference: Schema): string {
    const schema = resolveSchema(reference, this.definitions);
    if (schema.anyOf) return [...new Set(schema.anyOf.map((branch) => this.describe(branch)))].join(' or ');
    if (schema.enum) return schema.enum.map(show).join(' or ');
    if (schema.type === 'instance') return `an instance of ${schema.className}`;
    return TYPE_WORDS[schema.type ?? ''] ?? 'a value';
  }

  private typeFix(value: unknown, schema: Schema): string {
    const quotable = schema.type === 'string' && !schema.enum && ['number', 'boolean'].includes(typeof value);
    if (quotable) return `put it in quotes: "${String(value)}".`;
    return `give ${this.shape(schema)}.`;
  }

  /** Like `describe`, with the fields that an object needs. A long list is a construct's, which nobody writes out. */
  private shape(reference: Schema): string {
    const schema = resolveSchema(reference, this.definitions);
    if (schema.anyOf) return [...new Set(schema.anyOf.map((branch) => this.shape(branch)))].join(' or ');
    const { required = [] } = schema;
    const isShort = required.length > 0 && required.length <= 3;
    if (isShort) return `an object with ${required.map(show).join(' and ')}`;
    const hasMethods = Object.values(schema.properties ?? {}).some(({ type }) => type === 'function');
    return hasMethods ? 'the construct itself, or what its `fromAttributes` returns' : this.describe(schema);
  }

  private report(code: SchemaProblem['code'], message: string, fix: string, key?: string | number): void {
    const segments = key === undefined ? [...this.path] : [...this.path, key];
    this.problems.push({ code, segments, path: joinPath(segments), message, fix });
  }
}

const TYPE_WORDS: Readonly<Record<string, string>> = {
  string: 'a string',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  function: 'a function',
};

const patternOf = memoized((source: string) => new RegExp(source));

function scalarProblem(value: string | number | boolean, schema: Schema): { reason: string; fix: string } | undefined {
  if (schema.enum && !schema.enum.includes(value)) {
    return { reason: 'which is not an allowed value', fix: didYouMean(String(value), schema.enum.map(String)) };
  }
  if (typeof value === 'boolean') return undefined;
  if (typeof value === 'number') {
    const { minimum = -Infinity, maximum = Infinity } = schema;
    if (value < minimum) return { reason: `but must be at least ${minimum}`, fix: `give ${minimum} or more.` };
    if (value > maximum) return { reason: `but must be at most ${maximum}`, fix: `give ${maximum} or less.` };
  }
  const problem = schema.format === undefined ? undefined : FORMATS[schema.format]?.(value);
  if (problem === undefined && typeof value === 'string' && schema.pattern && !patternOf(schema.pattern).test(value)) {
    return { reason: 'which does not have the right form', fix: `make it match ${schema.pattern}` };
  }
  return problem;
}
