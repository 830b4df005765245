import { show } from '../../core/errors';
import { hasToken } from '../../core/tokens';
import { LARGEST_OBJECT } from '../config/old-toml';
import { isPlaceholder } from '../general/placeholders';
import { at } from '../report';
import { defineRule } from '../rule';
import { memberSource, operatorIssue } from '../sources';
import { initSqlOf } from './reading';

/** The group holds the start of one that never ends, which takes the rest of the line. */
const QUOTED_OR_COMMENT =
  /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"|`[^`]*`|\/\*.*?\*\/|(?:--(?=\s|$)|#).*|(['"`]|\/\*).*/g;
/** Words that only ever continue a statement. */
const CONTINUES =
  /^([),]|(add|and|as|change|character|charset|collate|comment|constraint|default|engine|from|group|having|identified|inner|join|left|like|limit|modify|on|or|order|partition|primary|require|right|to|union|unique|values?|where)\b|with\s+(grant|max_))/i;
/** The first words of TiDB's statements. A line that starts with any other is the rest of one. */
const STARTS = new Set(
  `admin alter analyze backup batch begin binlog calibrate call cancel commit create deallocate delete desc describe
  distribute do drop execute explain flashback flush grant help import insert kill load lock optimize pause plan prepare
  purge query recommend recover refresh release rename replace restart restore resume revoke rollback savepoint select
  set show shutdown split start stop table trace traffic truncate unlock update use with`.split(/\s+/),
);

const ENDS_EARLY = /([,=]|\b(and|as|by|exists|from|into|or|select|set|table|to|union|values|where))$/i;
const LACKS_BODY =
  /^(update\s+\S+|alter\s+table\s+\S+|create\s+table\s+(if\s+not\s+exists\s+)?[^\s(]+|(insert|replace)\s+(ignore\s+)?into\s+[^\s(]+(\s*\([^()]*\))?)$/i;

/** Whether a line cannot be a whole statement. One that is whole needs no semicolon. */
function isFragment(line: string): boolean {
  const code = line
    .replace(QUOTED_OR_COMMENT, (part, unclosed?: string) => unclosed ?? (/^['"`]/.test(part) ? '_' : ' '))
    .trim();
  if (/['"`]|\/\*|\*\//.test(code) || code.split('(').length !== code.split(')').length) return true;
  const last = code
    .slice(code.lastIndexOf(';') + 1)
    .trim()
    .replace(/\s+/g, ' ');
  const first = /[^\s;(][a-z_]*/i.exec(code)?.[0].toLowerCase();
  if (first !== undefined && !STARTS.has(first)) return true;
  return CONTINUES.test(code) || ENDS_EARLY.test(last) || LACKS_BODY.test(last);
}

export const initSqlSpansLines = defineRule({
  id: 'init-sql-spans-lines',
  severity: 'error',
  summary: "A statement of an initializer's SQL runs over several lines.",
  cause:
    'The Job sends each line by itself, so the first part is a syntax error. The Job is not retried, and since it has ' +
    'set the passwords by then, a new one cannot log in.',
  fix: 'put each statement on one line.',
  sources: [memberSource('startscript/v1/template.go'), operatorIssue(6206)],
  kinds: ['TidbInitializer'],
  *check(initializer, { index }) {
    const { path = '', sql = '' } = initSqlOf(index, initializer) ?? {};
    if (sql.length > LARGEST_OBJECT) return;
    const lines = sql.split(/\r\n?|\n/);
    const fragments = lines.flatMap((line, i) => (!hasToken(line) && isFragment(line) ? i : []));
    // A placeholder may stand for whole statements.
    const certain = fragments.find((i) => !isPlaceholder(lines[i]?.trim()));
    const found = certain ?? fragments[0];
    if (found === undefined) return;
    const rest = `has part of a statement on line ${found + 1}, ${show(lines[found]?.trim())}, but each line is run alone.`;
    yield at(path, rest, { severity: certain === undefined ? 'warning' : 'error' });
  },
});
