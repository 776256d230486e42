/** Pixels to a unit of drawing. Below the last, blocks get too small for a finger. */
const UNITS = [1.6, 1.35, 1.15, 1, 0.88, 0.78, 0.7];
/** A workshop's pieces are picked whole at first, so they can be smaller. */
const WORKSHOP_UNITS = [1.25, 1.05, 0.9, 0.78, 0.68, 0.58, 0.5];
/** No room is drawn as if it were narrower than this. */
const NARROWEST = 330;

/** Draws the pieces as large as lets them all be seen at once. */
export function fit(floor: HTMLElement): void {
  const screen = floor.parentElement as HTMLElement;
  const units = screen.matches(".deduction") ? WORKSHOP_UNITS : UNITS;
  const fits = () =>
    floor.scrollHeight <= floor.clientHeight && floor.scrollWidth <= floor.clientWidth;
  const { scrollTop } = floor;
  for (const unit of units.filter((each) => each <= Math.max(1, floor.clientWidth / NARROWEST))) {
    screen.style.setProperty("--unit", `${unit}px`);
    if (fits()) break;
  }
  floor.scrollTop = scrollTop;
  // Where there is nothing to scroll, a finger may drag in any direction.
  floor.style.touchAction = fits() ? "pinch-zoom" : "manipulation";
}
