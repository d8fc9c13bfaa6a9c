import { RehearseError } from "../../src/core/model/errors.ts";

/** libpq's connection parameters, by name. */
export type Parameters = Readonly<Record<string, string>>;

/** What a `postgres://` URL says. */
interface Address {
  /** As written: libpq allows several hosts, or none. */
  readonly hosts: string;
  /** With `user` and `dbname`, and without the password. */
  readonly parameters: Parameters;
  readonly password: string;
}

const HOST = String.raw`(?:\[[^\]@]*\]|[^:,@/?]*)(?::\d*)?`;
/** Cuts out the first list of hosts, which is the one part that `URL` cannot read. */
const AROUND_HOSTS = new RegExp(
  `^postgres(?:ql)?://(.*?@)??(${HOST}(?:,${HOST})*)([/?].*)?$`,
);

function parse(text: string): Address | undefined {
  const parts = AROUND_HOSTS.exec(text);
  if (parts === null) return undefined;
  const [, login = "", hosts, rest = ""] = parts;
  // To libpq, # and + are plain characters.
  const url = new URL(
    `postgres://${login.replace(/[/?#]/g, encodeURIComponent)}host` +
      rest.replace(/[#+]/g, encodeURIComponent),
  );
  // Each of these could as well be the end of a password, and then the host is not the one meant.
  const isAmbiguous = (url.pathname.includes("@") && /:/.test(login + hosts)) ||
    /[?&][\w%]*[^\w%=&]/.test(url.search);
  if (isAmbiguous) return undefined;
  const { password, ...parameters }: Parameters = {
    user: decodeURIComponent(url.username),
    password: decodeURIComponent(url.password),
    dbname: decodeURIComponent(url.pathname.slice(1)),
    ...Object.fromEntries(url.searchParams),
  };
  return { hosts, parameters, password };
}

/** Reads the `postgres` option. Its error quotes nothing, since any part may be the password. */
export function parseAddress(text: string): Address {
  try {
    const address = parse(text);
    if (address) return address;
  } catch {
    // Reported below.
  }
  throw new RehearseError(
    "cannot read the postgres option: write private, or postgres://USER:PASSWORD@HOST:PORT/DATABASE " +
      "with special characters percent-encoded",
  );
}

/** A URL with no password. */
export function formatUrl(
  hosts: string,
  { dbname = "", ...parameters }: Parameters,
): string {
  // Many parsers refuse a user that no host follows.
  const user = hosts && parameters.user;
  const query = Object.entries(parameters)
    .filter(([name, value]) => value !== "" && !(user && name === "user"))
    .map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join("&");
  return `postgresql://${user ? `${encodeURIComponent(user)}@` : ""}${hosts}/` +
    encodeURIComponent(dbname) + (query && `?${query}`);
}
