/** In terminal cells. */
export interface BoxSize {
  width: number;
  height: number;
}

/** The room inside a pane's border and padding. */
export const insidePane = ({ width, height }: BoxSize): BoxSize => ({ width: width - 4, height: height - 2 });

export const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(value, high));
