adapters:
  node:
    # "> " opens much else besides, so it counts only in these fences.
    languages: [js, javascript, node]
    prompt: ">"
    continuation: '\.\.\.|\|'
    send: "run {command:json}"
    sentinel: "say {marker} {status}"
    status: STATUS
    command:
      - node
      - -e
      - |
          { // A block, so that these names stay out of the page's way.
            let status = 0;
            const run = (source) => {
              const code = /^\s*\{[^]*\}\s*$/.test(source) ? `(${source})` : source;
              try {
                globalThis._ = require("vm").runInThisContext(code, { breakOnSigint: true });
                console.log(require("util").inspect(_));
                return 0;
              } catch (error) {
                console.log("Uncaught", error instanceof Error ? String(error) : error);
                return 1;
              }
            };
            process.on("SIGINT", () => {});
            require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
              if (line.startsWith("run ")) status = run(JSON.parse(line.slice(4)));
              else console.log(line.slice(4).replace("STATUS", status));
            });
          }
