export const INSTALL_ADVICE =
  "install it with `apt install postgresql` or `brew install postgresql`";

/** How libpq names the local server that it could not use. A client that names a host is not led to a page's own. */
export const LOCAL_SERVER = /socket "[^"]*\/\.s\.PGSQL\.\d+"/;
