// The page's words, from each language's tables, and its dates.

const LOCALES = { en: "en-GB", zh: "zh-CN" };
const DAY = 86_400_000;

let table = {};
let locale = LOCALES.en;

export async function useLanguage(language) {
  const read = async (folder) => (await fetch(`${folder}/${language}.json`)).json();
  table = Object.assign(...(await Promise.all(["strings", "strings/memory"].map(read))));
  locale = document.documentElement.lang = LOCALES[language];
}

export const hasString = (key) => key in table;

/** Fills each `{name}`. When `n` is 1, an entry `key.one` is preferred. */
export function t(key, values = {}) {
  const text = (values.n === 1 && table[`${key}.one`]) || table[key];
  if (text === undefined) throw new Error(`No string named ${key}`);
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString(locale));
}

/** The `lang` for a piece of a note, so that it gets Chinese glyphs and line spacing whatever the page's language. */
export const languageOf = (text) => (/\p{Script=Han}/u.test(text) ? "zh-CN" : "en");

// Notes' dates have no time zone: they parse as UTC, and so are shown as UTC.
const formats = new Map();
function format(when, options) {
  const key = JSON.stringify([locale, options]);
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(locale, { timeZone: "UTC", ...options }));
  return formats.get(key).format(new Date(when));
}

export const day = (date) => (date ? format(date.slice(0, 10), { dateStyle: "medium" }) : t("undated"));
export const month = (date) => format(date, { year: "numeric", month: "short" });
export const shortDay = (date) => format(date, { month: "short", day: "numeric" });
/** Monday is 0. */
export const weekday = (index) => format(Date.UTC(2024, 0, 1 + index), { weekday: "long" });
export const moment = (at) => `${day(at)} ${at.slice(11, 16)}`;

/** When a quote was written. A weekly or monthly note gives its period, and never a day that it does not state. */
export function written({ date, precision }) {
  const year = date?.slice(0, 4);
  switch (date && precision) {
    case "week":
      return t("period.week", { date: day(date) });
    case "month":
      return month(date);
    case "quarter":
      return t("period.quarter", { quarter: Math.ceil(date.slice(5, 7) / 3), year });
    case "year":
      return format(date, { year: "numeric" });
    default:
      return day(date);
  }
}

export function timeBetween(earlier, later) {
  const days = Math.round((Date.parse(later) - Date.parse(earlier)) / DAY);
  if (days < 60) return t("span.days", { n: days });
  const months = Math.round(days / 30.44);
  if (months < 24) return t("span.months", { n: months });
  const years = t("span.years", { n: Math.floor(months / 12) });
  return months % 12 ? t("span.both", { years, months: t("span.months", { n: months % 12 }) }) : years;
}
