// Answers from an index when what it finds is good enough, and otherwise asks again in other words. A person approves
// the answer before it is given.
import { END, state, sum, value } from "graphc";
// Meters the calls of LangChain models that the context makes out of the compiler's sight.
import "graphc/langchain";
import { z } from "zod";

export interface Passage {
  title: string;
  text: string;
}

export interface Library {
  search: (query: string) => Promise<Passage[]>;
  /** How well some passages answer a query, from 0 to 1. */
  grade: (query: string, passages: readonly Passage[]) => Promise<number>;
  rewrite: (query: string) => Promise<string>;
  generate: (question: string, passages: readonly Passage[]) => Promise<string>;
}

const GOOD_ENOUGH = 0.8;
const MOST_REWRITES = 2;

const Retrieval = state({
  question: value<string>(),
  query: value<string | undefined>(),
  passages: value<Passage[]>(),
  score: value<number>(),
  rewrites: sum(),
  draft: value<string>(),
  answer: value<string>(),
}).context<Library>();

export default Retrieval.graph({
  input: ["question"],
  output: ["answer", "score", "rewrites"],
  start: "retrieve",
  nodes: {
    retrieve: async (s, { context }) => ({ passages: await context.search(s.query ?? s.question) }),
    // A function of the context has no body to read, so a node that may ask a model through one says how often.
    grade: {
      calls: 1,
      run: async (s, { context }) => ({ score: await context.grade(s.query ?? s.question, s.passages) }),
    },
    rewrite: {
      calls: 1,
      run: async (s, { context }) => ({ query: await context.rewrite(s.query ?? s.question), rewrites: 1 }),
    },
    generate: { calls: 1, run: async (s, { context }) => ({ draft: await context.generate(s.question, s.passages) }) },
    approve: (s, run) => {
      const isApproved = run.interrupt({ ask: "Give this answer?", draft: s.draft }, z.boolean());
      return { answer: isApproved ? s.draft : "The answer was withheld." };
    },
    giveUp: () => ({ answer: "The library has nothing on this." }),
  },
  edges: {
    retrieve: "grade",
    grade: (s) => {
      if (s.score >= GOOD_ENOUGH) return "generate";
      return s.rewrites < MOST_REWRITES ? "rewrite" : "giveUp";
    },
    rewrite: "retrieve",
    generate: "approve",
    approve: END,
    giveUp: END,
  },
});
