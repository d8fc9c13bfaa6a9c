import assert from "node:assert/strict";
import { formatUrl, parseAddress } from "../../shells/psql/address.ts";
import {
  connectionVariables,
  withoutPgSettings,
} from "../../shells/psql/environment.ts";

for (
  const [written, url, password = ""] of [
    ["u:p%40w@h:1/db", "u@h:1/db", "p@w"],
    ["u:p@w@h/db", "u@h/db", "p@w"],
    ["u:p/w?#+@h/db", "u@h/db", "p/w?#+"],
    ["u:p@a:1,[::1]:2,c/db", "u@a:1,[::1]:2,c/db", "p"],
    ["u:p@/db?host=/run/pg", "/db?user=u&host=%2Frun%2Fpg", "p"],
    ["", "/"],
    ["%2Frun:1", "%2Frun:1/"],
    ["h:1/db?user=u&password=p@w+#", "u@h:1/db", "p@w+#"],
    ["u:p@h:1/db?options=a@b:2", "u@h:1/db?options=a%40b%3A2", "p"],
    ["h:1?user=me@cloud", "me%40cloud@h:1/"],
    ["h/db?pass%77ord=p&dbname=other", "h/other", "p"],
    ["h/my@db", "h/my%40db"],
  ]
) {
  Deno.test(`postgres://${written} is read`, () => {
    const address = parseAddress(`postgres://${written}`);
    assert.equal(
      formatUrl(address.hosts, address.parameters),
      `postgresql://${url}`,
    );
    assert.equal(address.password, password);
  });
}

for (
  const written of [
    "u:1/secret@h/db",
    "u:a@b/secret@h",
    "u:1?secret@h",
    "u:secret%zz@h",
    "u:secret",
  ]
) {
  Deno.test(`postgres://${written} is refused, and not quoted`, () => {
    assert.throws(
      () => parseAddress(`postgres://${written}`),
      ({ message }) => /cannot read/.test(message) && !/secret/.test(message),
    );
  });
}

Deno.test("a connection is spelt both as variables and as a URL", () => {
  const place = { port: "1", user: "u", dbname: "d", sslmode: "require" };
  const env = connectionVariables({ ...place, host: "::1" });
  assert.deepEqual(
    [env.PGHOST, env.PGPORT, env.PGUSER, env.PGDATABASE, env.PGSSLMODE],
    ["::1", "1", "u", "d", "require"],
  );
  assert.equal(env.DATABASE_URL, "postgresql://u@[::1]:1/d?sslmode=require");
});

Deno.test("only PostgreSQL's own variables are dropped", () => {
  const kept = { PGP_KEY: "a", PG_CONFIG: "b" };
  const dropped = { PGSERVICE: "c", PGHOSTADDR: "d", PGDATA: "e" };
  assert.deepEqual(withoutPgSettings({ ...kept, ...dropped }), kept);
});
