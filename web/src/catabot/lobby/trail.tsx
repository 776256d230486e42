/** Levels as stops on a winding trail. */
import { useWidth } from "../../shared/hooks";
import { headDrawing } from "../art/block";
import { Picture } from "../art/drawing";
import { Stars } from "../art/scenery";
import type { Level } from "../types";

const ROW = 108;
const NARROWEST_STOP = 76;

export function nextLevel(levels: Level[]): Level | undefined {
  return levels.find((level) => !level.stars);
}

export function Trail({
  levels,
  address,
}: {
  levels: Level[];
  address: (level: number) => string;
}) {
  const [ref, width] = useWidth<HTMLDivElement>();
  const across = Math.max(3, Math.min(10, Math.floor((width - 30) / NARROWEST_STOP)));
  const pitch = (width - 30) / across;
  const stops = levels.map((_, index) => {
    const [row, step] = [Math.floor(index / across), index % across];
    const column = row % 2 ? across - 1 - step : step;
    return { x: 15 + pitch * (column + 0.5), y: 76 + row * ROW + 9 * Math.sin(column * 1.3), row };
  });
  const path = (count: number) =>
    stops
      .slice(0, count)
      .map(({ x, y, row }, index) => {
        const last = stops[index - 1];
        if (!last) return `M${x} ${y}`;
        const out = last.row === row ? 0 : row % 2 ? 52 : -52;
        const [first, second] = out ? [x + out, x + out] : [(last.x + x) / 2, (last.x + x) / 2];
        return `C${first} ${last.y} ${second} ${y} ${x} ${y}`;
      })
      .join("");
  const next = nextLevel(levels);
  const height = 32 + ROW * Math.ceil(levels.length / across);
  return (
    <div class="trail" ref={ref} style={{ height: `${height}px` }}>
      {width > 0 && (
        <>
          <svg aria-hidden="true" width={width} height={height}>
            <path class="road" d={path(levels.length)} />
            <path class="ahead" d={path(levels.length)} />
            <path class="walked" d={path(next ? levels.indexOf(next) + 1 : levels.length)} />
          </svg>
          <ol aria-label="Levels">
            {levels.map((level, index) => (
              <li
                key={level.number}
                style={{ left: `${stops[index]?.x}px`, top: `${stops[index]?.y}px` }}
              >
                <a
                  href={address(level.number)}
                  class={level.stars ? "done" : undefined}
                  aria-current={level === next ? "step" : undefined}
                  aria-label={`Level ${level.number}, ${level.stars} of 3 stars`}
                >
                  {level === next && <Picture of={headDrawing("calm")} />}
                  {level.number}
                  {level.stars > 0 && <Stars count={level.stars} />}
                </a>
              </li>
            ))}
          </ol>
        </>
      )}
    </div>
  );
}
