/** Each writes to the host's log. */
declare var console: Record<"debug" | "log" | "info" | "warn" | "error", (...values: unknown[]) => void>;

/** Set by the TypeScript build. For each line of its bundle: columns, and the `file:line` that starts at each. */
declare var bundleOrigins: [number, string][][] | undefined;

interface ErrorConstructor {
  stackTraceLimit: number;
}

/** QuickJS has this, though ES2023 doesn't. */
interface String {
  toWellFormed(): string;
}
