// Why a builder's calls may not be the whole graph.
const CAUSES = {
  conditional: "its shape hangs on a condition that is known only at run time",
  loop: "it is built in a loop over run-time data",
  name: "a node's name is known only at run time",
  nodes: "its nodes are known only at run time",
  "path-map": "a path map is known only at run time",
  route: "a route is known only at run time",
  unfollowed: "the code that builds it cannot be followed",
  "too-large": "the code that builds it is too much to follow",
  unfinished: "the code that finishes it was not found",
  call: "this call may add to it, and cannot be followed",
  escape: "its builder is handed to code that cannot be followed",
  syntax: "its file has a syntax error",
  crash: "graphc failed on it",
};

export interface Unread {
  cause: keyof typeof CAUSES;
  /** The text of TypeScript's error, or of what was thrown. */
  error?: string;
}

export function describeUnread({ cause, error }: Unread): string {
  return error === undefined ? CAUSES[cause] : `${CAUSES[cause]} (${error})`;
}
