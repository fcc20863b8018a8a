// A support desk that remembers its customers. With `graphmem serve` running:
//
//   export GRAPHMEM_KEY=$(graphmem keys create --namespace 'desk/*')
//   npm install && npm run types && npm start

import createClient from "openapi-fetch";
import type { components, paths } from "./graphmem.js";

type Failure = components["schemas"]["Failure"];

const client = createClient<paths>({
  baseUrl: process.env.GRAPHMEM_URL ?? "http://127.0.0.1:8000",
  headers: { Authorization: `Bearer ${process.env.GRAPHMEM_KEY}` },
});

async function result<T>(call: Promise<{ data?: T; error?: Failure }>): Promise<T> {
  const { data, error } = await call;
  if (error) throw new Error(`${error.error}: ${error.message}`);
  return data as T;
}

// One namespace for each customer, and one that all of them read.
const namespace = "desk/borel";
const handbook = "desk/handbook";

// A customer has one plan at a time. Whatever keys and card numbers they paste are never stored.
await result(
  client.POST("/v1/configure", {
    body: { namespace, schema: { predicates: { plan: { cardinality: "one" } } }, policy: { blank_secrets: true } },
  }),
);

// Each write has an id, so running this again changes nothing.
const plans = [
  { id: "signup", subject: "Borel", predicate: "plan", object: "Starter", valid_from: "2025-01-10" },
  { id: "upgrade", subject: "Borel", predicate: "plan", object: "Enterprise", valid_from: "2025-04-01" },
];
await result(client.POST("/v1/add_facts", { body: { namespace, items: plans } }));
await result(
  client.POST("/v1/add", {
    body: { namespace: handbook, id: "refunds", content: "A refund reaches the account within five days." },
  }),
);
const ticket = await result(
  client.POST("/v1/add", {
    body: { namespace, id: "4411", speaker: "Ines", content: "You charged 4111 1111 1111 1111 twice." },
  }),
);
console.log(`Stored: ${ticket.episodes[0].text}`);

for (const [when, as_of] of [["now", null], ["in February", "2025-02-15"]]) {
  const [fact] = await result(client.POST("/v1/facts", { body: { namespace, predicate: "plan", as_of } }));
  console.log(`Plan ${when}: ${fact.object}`);
}

const [best] = await result(
  client.POST("/v1/search", {
    body: { namespace, also: [handbook], query: "How long does a refund take?", kind: "episode" },
  }),
);
console.log(`From ${best.namespace}: ${best.text}`);

const { response, error } = await client.POST("/v1/stats", { body: { namespace: "another-tenant" } });
console.log(`Another tenant: ${response.status} ${error?.error}`);
