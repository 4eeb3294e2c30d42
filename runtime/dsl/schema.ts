/** The part of the Standard Schema interface (zod, valibot, ArkType and others) that graphc calls. */
export interface Schema<Output = unknown> {
  readonly "~standard": {
    readonly validate: (value: unknown) => SchemaResult<Output> | Promise<SchemaResult<Output>>;
  };
}

export type SchemaResult<Output> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly SchemaIssue[] };

export interface SchemaIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

/** The schema of `run.interrupt`. With none, any answer passes. */
export function checkAnswer(schema: Schema | undefined, answer: unknown): SchemaResult<unknown> {
  const result = schema ? schema["~standard"].validate(answer) : { value: answer };
  if ("then" in result) throw new TypeError("The schema of an interrupt must be synchronous");
  return result;
}

export function describeIssues(issues: readonly SchemaIssue[]): string {
  return issues
    .map(({ message, path }) => {
      const keys = path?.map((part) => String(typeof part === "object" ? part.key : part)).join(".");
      return keys ? `${keys}: ${message}` : message;
    })
    .join("; ");
}
