import { OUTPUT_LIMIT_BYTES } from "../model/ending.ts";
import { statOf } from "../os/text_file.ts";

/** A file that takes one command's standard error. It exists only while that command runs. */
export class ErrorFile {
  isOpen = false;

  constructor(readonly scratchFolder: () => string) {}

  get path(): string {
    return `${this.scratchFolder()}/errors`;
  }

  get overflowed(): boolean {
    return this.isOpen && (statOf(this.path)?.size ?? 0) > OUTPUT_LIMIT_BYTES;
  }

  open(): void {
    Deno.writeTextFileSync(this.path, "");
    this.isOpen = true;
  }

  /** Hands over its text and removes it; undefined if it was not open. */
  take(): string | undefined {
    if (!this.isOpen) return undefined;
    if (this.overflowed) Deno.truncateSync(this.path, OUTPUT_LIMIT_BYTES);
    this.isOpen = false;
    if (!statOf(this.path)) return "";
    const bytes = Deno.readFileSync(this.path);
    Deno.removeSync(this.path);
    return new TextDecoder().decode(bytes);
  }
}
