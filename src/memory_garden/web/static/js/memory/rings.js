// Where each card sits in the onion. Linked cards share a direction, so a derivation reads from the skin inwards.

/** From the skin to the core. */
export const LAYERS = ["evidence", "knowledge", "memory", "rule", "skill"];

const CORE = 105;
const BAND = 75;
const LABEL_WEDGE = 0.9; // Radians left free at the top.
const GOLDEN = 0.618034;
const DOT = { smallest: 1, largest: 9 };

export const outerRadius = (layer) => CORE + BAND * (LAYERS.length - 1 - LAYERS.indexOf(layer));
export const middleRadius = (layer) => outerRadius(layer) - BAND / 2;

/** A map from each card's id to its `x` and `y`, around the origin. */
export function place({ cards, links, conflicts }) {
  const groups = families(cards, [...links.map(({ source, target }) => [source, target]), ...conflicts]);
  const rings = groups.map((family) => Object.values(Object.groupBy(family, ({ layer }) => layer)));
  const widths = rings.map((family) => Math.max(...family.map((ring) => ring.length)));
  const slots = widths.reduce((sum, width) => sum + width, 0);
  const arc = 2 * Math.PI - LABEL_WEDGE;
  const placed = Object.fromEntries(LAYERS.map((layer) => [layer, 0]));
  const places = new Map();
  let start = 0;
  rings.forEach((family, at) => {
    for (const ring of family) {
      ring.forEach(({ id, layer }, index) => {
        const angle = LABEL_WEDGE / 2 + (arc * (start + ((index + 0.5) * widths[at]) / ring.length)) / slots;
        const crowded = (arc * middleRadius(layer)) / slots < 2.5 * DOT.largest;
        const depth = crowded ? ((0.5 + placed[layer]++ * GOLDEN) % 1) - 0.5 : 0;
        const radius = middleRadius(layer) + depth * BAND * 0.78;
        places.set(id, { x: radius * Math.sin(angle), y: -radius * Math.cos(angle) });
      });
    }
    start += widths[at];
  });
  return places;
}

/** As large as the fullest ring allows. */
export function dotRadius(cards) {
  const room = Object.entries(Object.groupBy(cards, ({ layer }) => layer)).map(([layer, ring]) =>
    Math.sqrt((2 * Math.PI * middleRadius(layer) * BAND) / ring.length),
  );
  return Math.max(DOT.smallest, Math.min(DOT.largest, Math.min(...room) / 5));
}

/** The connected groups. Ids are random, so ordering by them spreads each layer around its ring. */
function families(cards, edges) {
  const neighbours = new Map(cards.map(({ id }) => [id, []]));
  for (const [a, b] of edges) {
    neighbours.get(a).push(b);
    neighbours.get(b).push(a);
  }
  const unplaced = new Map(cards.toSorted((a, b) => (a.id < b.id ? -1 : 1)).map((card) => [card.id, card]));
  const found = [];
  for (const first of unplaced.keys()) {
    const ids = new Set([first]);
    for (const id of ids) neighbours.get(id).forEach((other) => ids.add(other));
    found.push([...ids].map((id) => unplaced.get(id)));
    ids.forEach((id) => unplaced.delete(id));
  }
  return found;
}
