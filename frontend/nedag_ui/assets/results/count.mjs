/* Reads a typed count strictly: a number input would take "1,5" for 15. */

/** A whole number from 1 up, as the page prints it; otherwise null. @param {string} text */
export const readCount = (text) =>
  /^\s*([1-9]\d*|[1-9]\d{0,2}(,\d{3})+)\s*$/.test(text) ? Number(text.replaceAll(",", "")) : null;
