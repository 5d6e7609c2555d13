export const number = (value) => value.toLocaleString("en");

export const counted = (count, noun, plural = `${noun}s`) => `${number(count)} ${count === 1 ? noun : plural}`;

export const dollars = (amount) => `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;

export const words = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

export const folded = (text) => text.replace(/\s+/g, " ").trim();

export const clipped = (text, most) => (text.length > most ? `${text.slice(0, most).replace(/\s+\S*$/, "")}…` : text);

export const when = (stamp) => new Date(stamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export const clock = (stamp) => new Date(stamp).toLocaleTimeString(undefined, { timeStyle: "medium" });

/** The clause, with its page unless it is one already. */
export const place = ({ locator, page }) => (page == null || /p\. |slide/.test(locator) ? locator : `${locator}, p. ${page}`);

export const tally = (values) => values.reduce((counts, value) => counts.set(value, (counts.get(value) ?? 0) + 1), new Map());
