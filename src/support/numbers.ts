/** Of an even number of values, the greater of the two in the middle. Undefined for none. */
export const median = (values: readonly number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
