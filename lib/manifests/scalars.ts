import type * as YAML from 'yaml';
import { memoized } from '../core/objects';

type Scalar = string | number | boolean | null;

const spellings = (words: string, value: Scalar): [string, Scalar][] => words.split(' ').map((word) => [word, value]);

const WORDS = new Map([
  ...spellings('y Y yes Yes YES on On ON true True TRUE', true),
  ...spellings('n N no No NO off Off OFF false False FALSE', false),
  ...spellings(' ~ null Null NULL', null),
  ...spellings('.inf .Inf .INF +.inf +.Inf +.INF', Infinity),
  ...spellings('-.inf -.Inf -.INF', -Infinity),
  ...spellings('.nan .NaN .NAN', NaN),
]);

const INTEGER = /^([-+]?)(0[xX][\da-fA-F]+|0[oO]?[0-7]+|0[bB][01]+)$/;
const DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?$/;

/** What kubectl makes of a scalar, given its quotes and its tag. */
export function resolveScalar({ source, tag, type }: YAML.Scalar.Parsed): Scalar {
  if (tag === 'tag:yaml.org,2002:binary') return Buffer.from(source, 'base64').toString();
  const isPlain = tag === undefined ? type === 'PLAIN' : /^tag:yaml\.org,2002:(int|float|bool|null)$/.test(tag);
  return isPlain ? resolvePlain(source) : source;
}

/**
 * What kubectl makes of an unquoted scalar. Its parser follows neither YAML 1.1 nor 1.2: `yes` is true and `0755` is
 * octal, but `1:30` and dates stay text, and `1e3` and `0o17` are numbers.
 */
const resolvePlain = memoized((text: string): Scalar => {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  if (!/^([-+\d]|\.\d)/.test(text)) return text;
  const digits = text.replaceAll('_', '');
  const [, sign, magnitude] = INTEGER.exec(digits) ?? [];
  if (magnitude !== undefined) {
    const amount = Number(magnitude.replace(/^0(?=\d)/, '0o'));
    // Go gives up on what does not fit 64 bits.
    if (amount <= 2 ** 64) return sign === '-' ? 0 - amount : amount;
  }
  return DECIMAL.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) + 0 : text;
});
