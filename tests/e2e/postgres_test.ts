import assert from "node:assert/strict";
import { openSession } from "../../mod.ts";
import { until } from "../support/processes.ts";
import {
  assertPasses,
  fence,
  finished,
  HERE,
  REHEARSE,
  Sandbox,
} from "../support/sandbox.ts";

const CREATE = ["db=# CREATE TABLE t ();", "CREATE TABLE"];

Deno.test("runs that race for the template each get a private server, off the network", async () => {
  const page = fence(
    "psql",
    ...CREATE,
    "db=# SHOW listen_addresses \\gset",
    "db=# \\echo [:listen_addresses]",
    "[]",
  );
  using box = new Sandbox({ "a.md": page, "b.md": page });
  const args = [".", "--env", `XDG_CACHE_HOME=${box.path("../cache")}`];
  const env = {
    PGHOST: box.path("nowhere"),
    PGUSER: "nobody",
    PGDATABASE: "other",
  };
  (await Promise.all([box.check(args, { env }), box.check(args, { env })]))
    .forEach(assertPasses);
  assert.match(await box.sh("ls ../cache/rehearse"), /^postgres-\w+\n$/);
  assert.deepEqual(box.leftovers(), []);
});

/** Starts a server on which `writer` needs a password. */
async function passwordServer() {
  const admin = await openSession("psql");
  const ask = async (command) => (await admin.run(command)).output.trim();
  await ask("CREATE ROLE writer LOGIN CREATEDB PASSWORD 's3cr:t@';");
  await ask(
    "\\! printf 'local all writer scram-sha-256\\nlocal all all trust\\n' >$PGHOST/data/pg_hba.conf",
  );
  await ask("SELECT pg_reload_conf(), pg_sleep(0.3);");
  const host = encodeURIComponent(await ask("\\! echo $PGHOST"));
  return {
    url: (password) => `postgres://writer:${password}@/postgres?host=${host}`,
    scratchCount: () =>
      ask(
        "COPY (SELECT count(*) FROM pg_database WHERE datname LIKE 'rehearse%') TO STDOUT;",
      ),
    [Symbol.asyncDispose]: admin.close,
  };
}

Deno.test("postgres: URL makes a scratch database, drops it, and hides the password", async () => {
  await using server = await passwordServer();
  using box = new Sandbox({
    "README.md": fence(
      "psql",
      ...CREATE,
      "db=# SELECT pg_sleep(100);",
      "db=# \\! env",
      "db=# \\conninfo",
      `db=# \\! psql -Atc 'TABLE t' && env -i PGPASSFILE=$PGPASSFILE "$(command -v psql)" "$DATABASE_URL" -Atc 'SELECT count(*) FROM t'`,
      "0",
      "db=# DROP TABLE t;",
      "DROP TABLE",
    ),
  });
  const right = await box.check([
    "--timeout",
    "2",
    "--postgres",
    server.url("s3cr%3At%40"),
  ]);
  assert.equal(right.statuses, "passed error failed failed passed passed");
  assert.equal(await server.scratchCount(), "0");
  const wrong = await box.check(["--postgres", server.url("s3cr-wrong")]);
  assert.equal(wrong.code, 2);
  assert.match(wrong.stderr, /password authentication failed/);
  const malformed = await box.check([
    "--postgres",
    "postgres://writer:s3cr%zz@/x",
  ]);
  for (const { stdout, stderr } of [right, wrong, malformed]) {
    assert.doesNotMatch(stdout + stderr, /s3cr/);
  }
});

Deno.test("postgres: URL works in a copy of the project", async () => {
  await using server = await passwordServer();
  using box = new Sandbox({ "README.md": fence("psql", ...CREATE) });
  const url = server.url("s3cr%3At%40");
  assertPasses(await box.check(["--workdir", "copy", "--postgres", url]));
  assert.equal(await server.scratchCount(), "0");
});

Deno.test("the scratch database is dropped after SIGKILL too", async () => {
  await using server = await passwordServer();
  using box = new Sandbox({
    "README.md": fence(
      "psql",
      "db=# \\! touch ready",
      "db=# SELECT pg_sleep(100);",
    ),
  });
  const child = box.spawn([
    ...REHEARSE,
    HERE,
    "--postgres",
    server.url("s3cr%3At%40"),
  ]);
  await until("the page runs", () => box.has("ready"));
  assert.equal(await server.scratchCount(), "1");
  child.kill("SIGKILL");
  await finished(child);
  await until("it is dropped", async () => await server.scratchCount() === "0");
  await until(
    "the password file is gone",
    () => box.leftovers().length === 0,
  );
});

Deno.test("ON_ERROR_ROLLBACK and a stored query work as on a terminal", async () => {
  using box = new Sandbox({
    "README.md": fence(
      "psql",
      "db=# \\set ON_ERROR_ROLLBACK interactive",
      "db=# BEGIN;",
      "BEGIN",
      "db=# SELECT 1 / 0;",
      "ERROR:  division by zero",
      "db=# \\set make 'CREATE TABLE t ();'",
      "db=# :make",
      "CREATE TABLE",
    ),
  });
  assertPasses(await box.check());
});

Deno.test("\\restrict and ECHO all work on a terminal, and are refused on a pipe", async () => {
  using box = new Sandbox({
    "s.sql": "DO 'BEGIN END';\n",
    "README.md": fence(
      "psql",
      "db=# \\set ECHO all",
      "db=# \\i s.sql",
      "DO 'BEGIN END';",
      "DO",
      "db=# \\restrict key",
      "db=# \\echo no",
      "backslash commands are restricted; only \\unrestrict is allowed",
      "db=# \\unrestrict other",
      "\\unrestrict: wrong key",
      "db=# \\unrestrict key",
    ),
  });
  assertPasses(await box.check(["--terminal"]));
  const { commands } = await box.check();
  assert.match(commands[0].reason, /^\\set ECHO all needs a terminal/);
  assert.match(commands[2].reason, /^\\restrict needs a terminal/);
});

Deno.test("a failed \\connect keeps the session", async () => {
  using box = new Sandbox({
    "README.md": fence(
      "psql",
      "db=# CREATE TEMP TABLE t ();",
      "CREATE TABLE",
      "db=# \\set name absent",
      "db=# \\c :name",
      'connection to server on socket "/tmp/.s.PGSQL.5432" failed: FATAL:  database "absent" does not exist',
      "Previous connection kept",
      "db=# DROP TABLE t;",
      "DROP TABLE",
    ),
  });
  assertPasses(await box.check());
});

Deno.test("a cached cluster that would start, but has lost a table, is made again", async () => {
  using box = new Sandbox({ "README.md": fence("psql", ...CREATE) });
  const args = ["--env", `XDG_CACHE_HOME=${box.path("../cache")}`];
  assertPasses(await box.check(args));
  await box.sh("rm ../cache/rehearse/*/base/*/1259");
  assertPasses(await box.check(args));
  await box.sh("ls ../cache/rehearse/*/base/1/1259");
});
