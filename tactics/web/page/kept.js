// What this browser remembers. Storage may be switched off, and then nothing is.

/** @param {string} key @returns {any} */
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`tactics.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} key @param {unknown} value */
export function keep(key, value) {
  try {
    localStorage.setItem(`tactics.${key}`, JSON.stringify(value));
  } catch {
    // It still holds until the page is closed.
  }
}
