/** What to copy, and for whom. */
export interface CopyRequest {
  /** The project of each is copied whole. */
  readonly folders: readonly string[];
  /** In the sandbox, a link may not bring in anything from outside the project. */
  readonly isSandboxed: boolean;
  /** Whether what is large and untracked is linked, and git's objects are borrowed. */
  readonly linksLargeParts?: boolean;
}

export interface TakeOptions {
  readonly signal?: AbortSignal;
  /** Names a time in which the project does not change, so that it is searched for changes only once. */
  readonly epoch?: symbol;
  /** All the pages of the run, whose folders are never linked. */
  readonly pages?: readonly string[];
  /** The text of what will run in the copy. A folder that it names is not a link. */
  readonly commands?: string;
}
