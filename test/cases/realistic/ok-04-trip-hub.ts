// expect: ok
// bounds: steps=8 hub=4 flights=1
// The hub sends for each field that is undefined, and each worker fills its field with an object.
import { END, state, value } from "graphc";

type Booking = { ref: string; cents: number };
const S = state({
  city: value<string>(),
  flight: value<Booking | undefined>(),
  hotel: value<Booking | undefined>(),
  car: value<Booking | undefined>(),
  total: value(0),
}).context<{ book: (kind: string, city: string) => Promise<Booking> }>();

export default S.graph({
  input: ["city"],
  start: "hub",
  nodes: {
    hub: () => {},
    flights: async (s, { context }) => ({ flight: await context.book("flight", s.city) }),
    hotels: async (s, { context }) => ({ hotel: await context.book("hotel", s.city) }),
    cars: async (s, { context }) => ({ car: await context.book("car", s.city) }),
    quote: (s) => ({ total: [s.flight, s.hotel, s.car].reduce((n, b) => n + (b?.cents ?? 0), 0) }),
  },
  edges: {
    hub: (s) => {
      if (!s.flight) return "flights";
      if (!s.hotel) return "hotels";
      if (!s.car) return "cars";
      return "quote";
    },
    flights: "hub",
    hotels: "hub",
    cars: "hub",
    quote: END,
  },
});
