// The functions that give another result each time, though they return no promise. They are known by their names.
import { ts } from "../../typescript/index.js";

const VARIES =
  /(^|\.)(random\w*|getRandomValues|now(\.\w+)?|(from|formatDistanceTo)Now|uptime|hrtime(\.bigint)?|uuid\w*|v[147]|nanoid|ulid|cuid|createId|\w+Sync)$/i;
/** These read the clock when they are given no time. */
const CLOCKS = /^(Date|dayjs|moment|(dayjs|moment|DateTime)\.(utc|local))$|DateTimeFormat.*\.format$/s;
const TIMERS = /^(set[A-Z]|queueMicrotask)/;

export function variesAtOnce(site: ts.CallExpression | ts.NewExpression, declaration: ts.Node | undefined): boolean {
  const name = site.expression.getText();
  if (VARIES.test(name) || (CLOCKS.test(name) && !site.arguments?.length)) return true;
  // It may be imported under another name.
  const declared = (declaration && ts.getNameOfDeclaration(declaration as ts.Declaration)?.getText()) ?? "";
  return VARIES.test(declared) || (declaration !== undefined && !TIMERS.test(declared) && callsBack(declaration));
}

/** Whether it is a function of Node's that gives its result to a callback, as `readFile` does. */
function callsBack(declaration: ts.Node): boolean {
  const isOfNode = declaration.getSourceFile().fileName.includes("/@types/node/");
  return (
    isOfNode && ts.isFunctionDeclaration(declaration) && declaration.parameters.at(-1)?.name.getText() === "callback"
  );
}
