// Geometry without the DOM: time into pixels, and labels that do not collide.

const DAY = 86_400_000;
const MONTH = 30.44 * DAY;
const MONTHS_BETWEEN_TICKS = [1, 2, 3, 6, 12, 24, 60, 120, 300, 1200, 12_000, 120_000];

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * Equal times get equal distances. The ends are padded, so that a single day still has an axis.
 * `clear`, if given, asks for at least `room` to the right of its `date`.
 */
export function timeScale(dates, left, right, clear) {
  const times = dates.map(Date.parse).sort((a, b) => a - b);
  const length = times.at(-1) - times[0];
  const padding = length ? Math.max(length * 0.06, MONTH) : 14 * MONTH;
  const start = times[0] - padding;
  const cleared = clear
    ? start + ((Date.parse(clear.date) - start) * (right - left)) / (right - left - clear.room)
    : start;
  const end = Math.max(times.at(-1) + padding, cleared);
  const x = (date) => left + ((new Date(date) - start) / (end - start)) * (right - left);

  /** Round dates, with room between them for a month's or a year's name. `year` is set when years will do. */
  function ticks(monthRoom, yearRoom = monthRoom) {
    const perMonth = ((right - left) * MONTH) / (end - start);
    const step = MONTHS_BETWEEN_TICKS.find((months) => months * perMonth >= (months < 12 ? monthRoom : yearRoom));
    const index = (time) => new Date(time).getUTCFullYear() * 12 + new Date(time).getUTCMonth();
    const found = [];
    for (let at = Math.ceil((index(start) + 1) / step) * step; at <= index(end); at += step) {
      const date = new Date(0).setUTCFullYear(0, at);
      found.push({ date, x: x(date), year: step >= 12 && String(at / 12) });
    }
    return found;
  }
  return { x, ticks };
}

/**
 * Centres for boxes of one `size`, in the given order, within the bounds and as near to `wanted` as can be.
 * Boxes that would overlap move as one block around their mean, which is isotonic regression.
 */
export function spread(wanted, size, left, right) {
  const blocks = [];
  wanted.forEach((centre, index) => {
    let block = { count: 1, mean: centre - index * size };
    while (blocks.length && blocks.at(-1).mean > block.mean) {
      const before = blocks.pop();
      const count = before.count + block.count;
      block = { count, mean: (before.mean * before.count + block.mean * block.count) / count };
    }
    blocks.push(block);
  });
  const [low, high] = [left + size / 2, right - (wanted.length - 0.5) * size];
  return blocks
    .flatMap(({ count, mean }) => Array(count).fill(clamp(mean, low, high)))
    .map((start, index) => start + index * size);
}

/** Vertical offsets that keep dots at ascending `xs` off each other, for as long as three rows allow. */
export function swarm(xs, diameter) {
  const rows = [0, -1, 1].map((row) => ({ offset: row * diameter, last: -Infinity }));
  return xs.map((x) => {
    const row = rows.find(({ last }) => x - last >= diameter) ?? rows[0];
    row.last = x;
    return row.offset;
  });
}

/** Up to `count` items in their own order: the most important first, then those farthest from any chosen. */
export function choose(items, count, importance, position) {
  const chosen = new Set();
  const distance = (item) => Math.min(1e9, ...[...chosen].map((other) => Math.abs(position(item) - position(other))));
  while (chosen.size < Math.min(count, items.length)) {
    const rest = items.filter((item) => !chosen.has(item));
    chosen.add(rest.sort((a, b) => importance(b) - importance(a) || distance(b) - distance(a))[0]);
  }
  return items.filter((item) => chosen.has(item));
}
