/** Where things are on the screen. */
export interface Point {
  x: number;
  y: number;
}

export function centreOf(element: Element): Point {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

export function spotElement(spot: string | number): HTMLElement | null {
  return document.querySelector(`[data-spot="${CSS.escape(`${spot}`)}"]`);
}
