// The example queries, with parameters for which they give rows in this library.

import { api, get, request } from "./server.js";

// Of some videos that have entities, the one that most recipes have something to say about.
const EXAMPLE = `
MATCH (v:Video)-[:CURRENT]->(version) WHERE EXISTS { (version)-[:HAS_ENTITY]->() }
WITH v, version LIMIT 200
WITH v, version ORDER BY EXISTS { (version)-[:HAS_ENTITY]->()-[:RELATES]->() } DESC,
  EXISTS { (version)-[:HAS_ENTITY]->({kind: "person"}) } DESC,
  COUNT { (v)-[:HAS_VERSION]->() } > 1 DESC, EXISTS { (version)-[:HAS_CAPTION]->() } DESC, v.name
LIMIT 1
MATCH (version)-[:HAS_ENTITY]->(e)
RETURN v.name AS name, e.name AS thing
ORDER BY EXISTS { (e)<-[:SUBJECT]-() } DESC, EXISTS { (e)-[:RELATES]->() } DESC, e.weight DESC, thing
LIMIT 1`;

export async function recipes() {
  return (await request("/web/cookbook.json")).json();
}

/** As JSON text. */
export async function exampleParameters() {
  const answer = await request(api("/cypher"), { method: "POST", json: { query: EXAMPLE } });
  const [found] = await answer.json();
  const name = found?.name ?? (await get("/covers", { limit: 1 })).covers[0]?.name ?? "clip.mp4";
  return JSON.stringify({ name, thing: found?.thing ?? "man", part: [0, 0, 1, 1] });
}
