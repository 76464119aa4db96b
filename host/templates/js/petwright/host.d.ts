/** An interface of wit/, with its functions in camel case. A `u64` is a BigInt, and an error is thrown. */
declare module "petwright:plugin/*" {
  const functions: Record<string, (...args: any[]) => any>;
  export default functions;
}

/** Each writes to the host's log. */
declare var console: Record<"debug" | "log" | "info" | "warn" | "error", (...values: unknown[]) => void>;
