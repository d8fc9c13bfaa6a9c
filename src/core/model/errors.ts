/** A fault that the user can mend; its message names the place and the cause. */
export class RehearseError extends Error {
  override name = "RehearseError";
}

/** Makes a handler for faults that the user can mend; any other error goes on up. */
export function ifOurs<Result>(
  handle: (message: string) => Result,
): (error: unknown) => Result {
  return (error) => {
    if (error instanceof RehearseError) return handle(error.message);
    throw error;
  };
}

/** The cause of a failed system call, without Deno's error number and arguments. */
export function causeOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/ \(os error \d+\).*/s, "");
}
