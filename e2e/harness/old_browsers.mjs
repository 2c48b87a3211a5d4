// Prints what a script uses that one of some old browsers lacks, by MDN's data.
//
//     node old_browsers.mjs safari_ios=10.3,chrome=57 script.js…
//
// A script has no types, so a name such as "replaceAll" is reported if the browser has it on nothing at all.
// A script that looks for a newer feature before it uses it lists the names in a comment:
//
//     // Used only where the browser has them: wakeLock, request
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { parse } from "acorn";
import { full } from "acorn-walk";

const { api, javascript } = createRequire(import.meta.url)("@mdn/browser-compat-data");
const [browserList, ...files] = process.argv.slice(2);
const browsers = browserList.split(",").map((browser) => browser.split("="));

const noLater = (version, than) => version.replace("≤", "").localeCompare(than, "en", { numeric: true }) <= 0;
const has = ([browser, version], feature) =>
  [feature.__compat.support[browser] ?? []].flat().some(
    (way) => way.version_added && !way.prefix && !way.flags && !way.alternative_name && noLater(way.version_added, version),
  );
const inAll = (features) => browsers.every((browser) => features.some((feature) => has(browser, feature)));

// The syntax that each edition of JavaScript brought.
const { operators, statements, grammar, classes, regular_expressions: patterns } = javascript;
const editions = [
  [2016, operators.exponentiation],
  [2017, statements.async_function],
  [2018, operators.spread.spread_in_object_literals, patterns.named_capturing_group],
  [2019, statements.try_catch.optional_catch_binding],
  [2020, operators.optional_chaining, operators.nullish_coalescing],
  [2021, grammar.numeric_separators, operators.logical_or_assignment],
  [2022, classes.private_class_methods, classes.static.initialization_blocks],
];
const tooNew = editions.find(([, ...syntax]) => !syntax.every((feature) => inAll([feature])));
const ecmaVersion = tooNew ? tooNew[0] - 1 : 2022;

const types = new Map(Object.entries({ ...api, ...javascript.builtins }));
const members = new Map();
for (const [name, feature] of [...types.values()].flatMap(Object.entries)) {
  if (feature.__compat) members.set(name, [...(members.get(name) ?? []), feature]);
}

// Returns the name that a piece of a script uses, and the features that it may mean.
function meaningOf(node) {
  if (node.type === "Identifier") return [node.name, types.get(node.name) ?? api.Window[node.name]];
  if (node.regex && /\(\?<[=!]/.test(node.regex.pattern)) return ["lookbehind", patterns.lookbehind_assertion];
  if (node.type !== "MemberExpression" || node.computed || node.object.property?.name === "dataset") return [];
  const { name } = node.property;
  const type = types.get(node.object.name);
  return [name, type?.[`${name}_static`] ?? type?.[name] ?? members.get(name) ?? types.get(name)];
}

function faultsIn(script) {
  const guarded = [...script.matchAll(/Used only where the browser has them: (.*)/g)];
  const own = new Set(guarded.flatMap(([, names]) => names.split(", ")));
  const used = [];
  full(parse(script, { ecmaVersion, locations: true }), (node) => {
    for (const property of node.properties ?? []) own.add(property.key?.name);
    if (node.id) own.add(node.id.name);
    used.push([node.loc.start.line, ...meaningOf(node)]);
  });
  return used
    .filter(([, name, features]) => features && !own.has(name) && !inAll([features].flat()))
    .map(([line, name]) => `line ${line}: ${name}`);
}

for (const file of files) {
  try {
    for (const fault of faultsIn(readFileSync(file, "utf8"))) console.log(`${file}: ${fault}`);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    console.log(`${file}: is not JavaScript of ${ecmaVersion}: ${error.message}`);
  }
}
