/** A piece of a model's reply. Each model library adds its own `chunk`. */
export interface TokenEventBase<Node> {
  type: "token";
  step: number;
  /** The subgraph nodes around the event. */
  path: string[];
  node: Node;
  /** Tells apart the tasks of one call, such as those of a fan-out. */
  task: string;
  /** The id that the whole message will have. */
  messageId: string;
  /** Empty for a piece of reasoning or of a tool call. */
  text: string;
}
