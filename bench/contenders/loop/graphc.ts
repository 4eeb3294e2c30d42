import loop from "../../generated/loop.js";

export default (count: number) => () => loop.invoke({ count });
