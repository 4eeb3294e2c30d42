// OpenAI's Responses API. It keeps the items that it has given, so a request may name one by its id alone.
import { halves, roleOf, textOf, type Answer, type Format, type Sent } from "./format.js";

function itemsOf({ id, thought, words, calls }: Answer): any[] {
  const summary = [{ type: "summary_text", text: thought }];
  const content = [{ type: "output_text", text: words.join(""), annotations: [] }];
  return [
    ...(thought ? [{ id: `rs_${id}`, type: "reasoning", summary, encrypted_content: `sealed ${thought}` }] : []),
    ...(words.length > 0 || calls.length === 0
      ? [{ id, type: "message", role: "assistant", status: "completed", content }]
      : []),
    ...calls.map(({ id, name, args }) => ({
      id: `fc_${id}`,
      type: "function_call",
      status: "completed",
      call_id: id,
      name,
      arguments: args,
    })),
  ];
}

function sentOf(item: any): Sent {
  const { type = "message", call_id: id } = item;
  if (type === "reasoning") return { role: "assistant", text: "", thought: item.summary[0]?.text };
  if (type === "function_call")
    return { role: "assistant", text: "", calls: [{ id, name: item.name, args: item.arguments }] };
  if (type === "function_call_output") return { role: "tool", text: textOf(item.output), answers: id };
  return { role: roleOf(item.role), text: textOf(item.content) };
}

function eventsOf(item: any, words: string[]): object[] {
  const added = (rest: object) => ({ type: "response.output_item.added", item: { ...item, ...rest } });
  if (item.type === "message") {
    const deltas = words.map((delta) => ({ type: "response.output_text.delta", content_index: 0, delta }));
    return [added({ content: [] }), ...deltas];
  }
  if (item.type === "function_call") {
    const deltas = halves(item.arguments).map((delta) => ({ type: "response.function_call_arguments.delta", delta }));
    return [added({ arguments: "" }), ...deltas];
  }
  const [part] = item.summary;
  return [
    added({ summary: [] }),
    { type: "response.reasoning_summary_part.added", summary_index: 0, part: { ...part, text: "" } },
    { type: "response.reasoning_summary_text.delta", summary_index: 0, delta: part.text },
    { type: "response.reasoning_summary_part.done", summary_index: 0, part },
  ];
}

export const responses: Format = {
  read({ instructions, input }, given) {
    const all: Sent[] = instructions ? [{ role: "system", text: instructions }] : [];
    for (const item of typeof input === "string" ? [{ role: "user", content: input }] : input) {
      const whole = item.type === "item_reference" ? given.flatMap(itemsOf).find(({ id }) => id === item.id) : item;
      if (!whole) throw new Error(`there is no item ${item.id}`);
      const [last, next] = [all.at(-1), sentOf(whole)];
      // The items of one reply come one by one.
      if (last?.role !== "assistant" || next.role !== "assistant" || (last.text && !next.calls)) all.push(next);
      else Object.assign(last, { text: last.text + next.text, calls: [...(last.calls ?? []), ...(next.calls ?? [])] });
    }
    return all;
  },
  tools: ({ tools = [] }) => tools,
  refusal({ input }) {
    const items: any[] = typeof input === "string" ? [] : input;
    if (items.some(({ type, name }) => type === "function_call" && !/^[\w-]{1,64}$/.test(name)))
      return "a name does not match the pattern";
    const ids = items.flatMap(({ id }) => id ?? []);
    return new Set(ids).size < ids.length ? "an item is there twice" : undefined;
  },
  cutOff: "max_output_tokens",
  ending: 1,
  whole: (answer) => {
    const { model, usage, id, stop } = answer;
    return {
      id,
      object: "response",
      created_at: 1,
      model,
      status: stop ? "incomplete" : "completed",
      ...(stop && { incomplete_details: { reason: stop } }),
      output: itemsOf(answer),
      usage: usage && {
        input_tokens: usage.input,
        output_tokens: usage.output,
        total_tokens: usage.input + usage.output,
        input_tokens_details: { cached_tokens: usage.cached ?? 0 },
        output_tokens_details: { reasoning_tokens: usage.reasoning ?? 0 },
      },
    };
  },
  frames(answer) {
    const [created, first, ...rest] = [
      { type: "response.created", response: { id: answer.id, created_at: 1, model: answer.model } },
      ...itemsOf(answer).flatMap((item, index) =>
        [...eventsOf(item, answer.words), { type: "response.output_item.done", item }].map((event) => ({
          ...event,
          item_id: item.id,
          output_index: index,
        })),
      ),
      { type: answer.stop ? "response.incomplete" : "response.completed", response: responses.whole(answer) },
    ].map((event: any) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    return [created! + first!, ...rest];
  },
};
