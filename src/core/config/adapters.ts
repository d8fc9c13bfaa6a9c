import {
  adapterForShell,
  LANGUAGES,
  loadReplDriver,
} from "../../../shells/index.ts";
import { shellLikeEffects } from "../../../shells/posix/effects.ts";
import type { Language, ResolvedAdapter } from "../adapter/adapter.ts";
import { promptPattern } from "../adapter/notation.ts";
import { plainNotation } from "../adapter/plain_notation.ts";
import type { Adapter } from "../model/adapter.ts";
import { RehearseError } from "../model/errors.ts";
import { unknownName } from "../model/nearest.ts";
import { adapterSchema } from "./adapter_schema.ts";
import { anchored } from "./layer.ts";
import { type Locate, validate } from "./schema.ts";
import { type Settings, settingsFrom } from "./settings.ts";

/** Every adapter by name, in the order in which their prompts are tried. */
export type Adapters = ReadonlyMap<string, ResolvedAdapter>;

type Parent = Omit<ResolvedAdapter, "command"> & Adapter;

const BLANK: Parent = {
  name: "",
  prompts: [],
  notation: plainNotation({}),
  tolerance: {},
  onTerminal: loadReplDriver,
};

function completeness({ complete }: Adapter) {
  if (typeof complete !== "string") return complete;
  const pattern = new RegExp(complete);
  return (command: string) => pattern.test(command);
}

function derive(name: string, own: Adapter, parent: Parent): Parent {
  const isPlain = parent.driver === undefined;
  const isChange = name === parent.name;
  // A built-in's driver speaks only its own sentinel.
  const protocol = own.sentinel && !isPlain
    ? {
      driver: undefined,
      send: undefined,
      status: undefined,
      "startup-timeout": undefined,
    }
    : {};
  const merged = { ...parent, ...protocol, ...own };
  const isComplete = completeness(merged);
  const notation = isPlain ? plainNotation({ isComplete }) : parent.notation;
  const hasStatus = (merged.status ?? "0") !== "0";
  // Otherwise a variant would take every block from the adapter that it extends.
  const inheritedPrompts = isChange || own.languages ? parent.prompts : [];
  return {
    ...merged,
    name,
    complete: isComplete,
    // A session is pasted with its banner. In any other fence, text above a `>` is no sign of one.
    ...!merged.sentinel && { allowsBanner: own.languages !== undefined },
    onTerminal: own.sentinel && !parent.sentinel
      ? undefined
      : parent.onTerminal,
    install: own.command ? undefined : parent.install,
    env: { ...parent.env, ...own.env },
    languages: own.languages ?? (isChange ? parent.languages : undefined),
    handOver: isChange && !own.sentinel ? parent.handOver : undefined,
    isOptIn: isChange && !own.prompt && parent.isOptIn,
    prompts: own.prompt
      ? [{ pattern: promptPattern(own.prompt) }]
      : inheritedPrompts,
    notation: merged.continuation
      ? { ...notation, continuation: promptPattern(merged.continuation) }
      : notation,
    tolerance: isPlain ? { assertsStatus: hasStatus } : parent.tolerance,
    // One that can be asked for a status is most likely a shell, whose pages may ask too.
    effectsOf: isPlain && hasStatus ? shellLikeEffects : undefined,
  };
}

export function loadLanguages(
  languages: readonly Language[] = LANGUAGES,
  { withParsers = true } = {},
): Promise<ResolvedAdapter[]> {
  return Promise.all(languages.map(async ({ load, ...row }) => {
    const defaults = { command: [row.name], "startup-timeout": 30 };
    const adapter = { ...defaults, ...row, ...await load() };
    if (withParsers) await adapter.loadParser?.();
    return adapter;
  }));
}

/** Joins the built-in adapters with the configured ones, and checks the options that name them. */
export function resolveAdapters(
  loaded: readonly ResolvedAdapter[],
  settings: Settings,
  locate: Locate,
): Adapters {
  const builtIns = new Map(loaded.map((adapter) => [adapter.name, {
    ...adapter,
    isOptIn: adapter.isOptIn && !settings.use.includes(adapter.name),
  }]));
  const configured = new Map(Object.entries(settings.adapters));
  const names = [...new Set([...configured.keys(), ...builtIns.keys()])];

  function resolve(
    name: string,
    descendants: readonly string[],
  ): ResolvedAdapter {
    const own = configured.get(name);
    // A config may have had its own adapter of this name before one was bundled.
    const isReplaced = own?.sentinel &&
      loaded.some((each) => each.name === name && each.isOptIn);
    const builtIn = isReplaced ? undefined : builtIns.get(name);
    if (builtIn && !own) return builtIn;
    const fault = (cause: string, ...field: string[]) =>
      new RehearseError(
        `${locate(["adapters", name, ...field])}: adapter "${name}": ${cause}`,
      );
    let parent: Parent = builtIn ?? BLANK;
    if (own?.extends && !(builtIn && own.extends === name)) {
      if (!names.includes(own.extends)) {
        throw fault(unknownName("adapter", own.extends, names), "extends");
      }
      if (descendants.includes(name)) {
        throw fault("it extends itself", "extends");
      }
      parent = resolve(own.extends, [...descendants, name]);
    }
    const { command, ...rest } = derive(name, own ?? {}, parent);
    if (!command) throw fault("it needs a command, or extends");
    if (!rest.sentinel) {
      if (!rest.prompt) throw fault("it needs a prompt, a sentinel or extends");
      const idle = (["send", "status"] as const).find((field) => rest[field]);
      if (idle) throw fault(`${idle} needs a sentinel`, idle);
    }
    return { ...rest, command };
  }

  const adapters = new Map(names.map((name) => [name, resolve(name, [])]));
  for (const name of Object.keys(settings.setup)) {
    if (adapters.has(name)) continue;
    const cause = unknownName("adapter", name, names);
    throw new RehearseError(`${locate(["setup", name])}: setup: ${cause}`);
  }
  shellNamed(settings.shell, adapters, locate(["shell"]));
  return adapters;
}

export function adapterNamed(
  name: string,
  adapters: Adapters,
  place: string,
): ResolvedAdapter {
  const adapter = adapters.get(name) ?? adapters.get(name.toLowerCase());
  if (adapter) return adapter;
  throw new RehearseError(
    `${place}: ${unknownName("adapter", name, [...adapters.keys()])}`,
  );
}

/** The adapter that the `shell` option means: one by that name, or a built-in running that program. */
export function shellNamed(
  shell: string,
  adapters: Adapters,
  place: string,
): ResolvedAdapter {
  const driver = adapters.has(shell) ? undefined : adapterForShell(shell);
  if (driver === undefined) return adapterNamed(shell, adapters, place);
  return {
    ...adapterNamed(driver, adapters, place),
    command: [shell],
    install: "install it, or correct the shell option",
    "startup-timeout": undefined,
  };
}

/** The adapter for a session opened from the library. */
export async function resolveOneAdapter(
  adapter: string | Adapter,
): Promise<ResolvedAdapter> {
  const locate = () => "openSession";
  const own = typeof adapter === "string"
    ? undefined
    : validate(adapterSchema(), adapter, locate);
  const name = own ? own.name ?? "custom" : String(adapter);
  const adapters = own ? { [name]: own } : {};
  const settings = settingsFrom([anchored({ adapters }, ".")]);
  const all = resolveAdapters(await loadLanguages(), settings, locate);
  return shellNamed(name, all, locate());
}
