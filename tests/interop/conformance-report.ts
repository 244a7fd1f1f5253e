// Fails on any failure or warning in the suite's saved results. Its own exit status leaves out both
// warnings and unscored scenarios. Arguments: the folder, the revision, and how many scenarios it has.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

interface Check {
  id: string;
  status: string;
  errorMessage?: string;
}

const [folder, revision, expected] = process.argv.slice(2);
const scenarios = readdirSync(folder);
const checks = scenarios.flatMap((name): Check[] =>
  JSON.parse(readFileSync(join(folder, name, "checks.json"), "utf8")),
);
const having = (...statuses: string[]): Check[] =>
  checks.filter((check) => statuses.includes(check.status));

assert.deepEqual(
  having("FAILURE", "WARNING").map((check) => `${check.id}: ${check.errorMessage}`),
  [],
);
assert.equal(scenarios.length, Number(expected));
assert.ok(having("SUCCESS").length >= scenarios.length);
console.log(
  `ok: conformance ${revision}, ${scenarios.length} scenarios, ${having("SUCCESS").length} checks passed, ${having("SKIPPED").length} skipped by the suite`,
);
