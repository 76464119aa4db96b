// Turns names and numbers into words for people.

/** `pet_bed` as `pet bed`, and `yarn:ball` as `ball`. @param {unknown} name */
export const wordsOf = (name) => String(name).replace(/^[\w-]+:(?=\w)/, "").replace(/(?<=[^_-])[_-](?=[^_-])/g, " ");

/** @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** The host's attributes go by plain words. A guest's keep their prefix, which says whose. @param {string} key */
export const attributeName = (key) => (key.startsWith("petwright:") ? wordsOf(key) : key);

/** A number with no more than two decimals. @param {number} value */
export const rounded = (value) => String(Math.round(value * 100) / 100);
