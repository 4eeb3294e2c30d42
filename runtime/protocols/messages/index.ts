// Lets either kind of messages field work with either protocol. It loads neither library.
export { checkedId, checkedList, checkedRecord, checkedText } from "./checks.js";
export { DeltaReader, type Delta } from "./deltas.js";
export { base64Of, clientFile } from "./files.js";
export { fromWire, fromWireValues, rewrites } from "./from-wire.js";
export { partsOf, textOf } from "./message.js";
export type { CallPart, ChatMessage, FilePart, Part, ResultPart, TextPart } from "./message.js";
export { itemsOf, readMessage, readMessages, writeMessages } from "./saved.js";
export { toJson } from "./values.js";
export { toWire, WireChunks, wireValues } from "./wire.js";
